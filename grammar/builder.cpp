#include "grammar/builder.hpp"

#include <fmt/format.h>

#include "grammar/advice/draft.hpp"
#include "schema/releases.hpp"

namespace schemacheck::grammar {

void Builder::report(Diagnostic&& error) {
  last_error = std::max(last_error, error.span.begin + 1);
  errors.push_back(std::move(error));
}

void Builder::report_in_type(Diagnostic&& error) {
  last_type_error = std::max(item, error.span.begin) + 1;
  report(std::move(error));
}

void Builder::require(TorchRange feature, Span span, std::string_view what) {
  if (schema::covers(feature, options.torch)) return;
  report(advice::error(codes::not_in_release, span, "{} {} is refused by PyTorch {}", what,
                       advice::quote(span.in(text)),
                       schema::describe_lacking(feature, options.torch))
             .note(fmt::format("it is accepted by PyTorch {}", schema::describe(feature))));
}

const Tokens& Builder::tokens() {
  if (tokenised_item != item + 1) item_tokens.start_before(text, item);
  tokenised_item = item + 1;
  return item_tokens;
}

}  // namespace schemacheck::grammar
