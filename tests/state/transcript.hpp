#pragma once

#include <iterator>
#include <string>
#include <string_view>

#include <schemacheck/schemacheck.hpp>

namespace schemacheck::state {

/// All that the library says about a text, so that two runs can be compared.
inline std::string transcript(std::string_view text) {
  const ParseResult parsed = parse(text);
  std::string said;
  const auto out = std::back_inserter(said);
  for (const Diagnostic& found : parsed ? validate(*parsed) : parsed.diagnostics()) {
    fmt::format_to(out, "{} {}: {}\n", found.span.begin, found.code, found.message);
  }
  if (!parsed) return said;
  fmt::format_to(out, "{}\n{}\n", *parsed, torch_string(*parsed));
  const ParseResult old = parse("f(float eps=1234.5) -> ()");
  if (parsed->name() != old->name()) return said;
  for (const Change& change : compare(*old, *parsed).changes) said += change.message + '\n';
  return said;
}

}  // namespace schemacheck::state
