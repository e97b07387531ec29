#include "report/places.hpp"

#include <fmt/format.h>

namespace schemacheck::report {

std::string Place::name() const { return fmt::format("{}:{}:{}", path, begin.line, begin.column); }

std::string Places::describe(const support::Related& related) {
  return fmt::format("{}: {}", locate(related.file, related.span).name(), related.message);
}

}  // namespace schemacheck::report
