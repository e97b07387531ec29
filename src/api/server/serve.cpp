// In a folder, and so an object, of its own: only a program that calls it links the server.

#include "server/serve.hpp"

#include "api/inputs.hpp"

namespace schemacheck {

int serve(int input, int output, const CheckerOptions& options) {
  return server::serve(input, output, api::choices_of(options));
}

}  // namespace schemacheck
