#include "grammar/advice/advice.hpp"

namespace schemacheck::grammar::advice {

Advice advise(Expected expected, const Site& site) {
  switch (expected) {
    case Expected::OperatorName: return on_operator_name(site);
    case Expected::SecondColon: return on_second_colon(site);
    case Expected::NamePart: return on_name_part(site);
    case Expected::OpenArguments: return on_open_arguments(site);
    case Expected::Type: return on_type(site);
    case Expected::OpenContainer: return on_open_container(site);
    case Expected::NextElement: return on_container_punctuation(site, "`,` and the value type");
    case Expected::CloseContainer: return on_container_punctuation(site, "`)` to close the type");
    case Expected::ClassPath: return on_class_path(site);
    case Expected::Annotation: return on_annotation(site);
    case Expected::ListSize: return on_list_size(site);
    case Expected::CloseListSize: return on_close_list_size(site);
    case Expected::ArgumentName: return on_argument_name(site);
    case Expected::Value: return on_value(site);
    case Expected::NextValue: return on_next_value(site);
    case Expected::Separator: return on_separator(site);
    case Expected::CloseList: return on_close_list(site);
    case Expected::Arrow: return on_arrow(site);
    case Expected::End: return on_end(site);
    case Expected::EndOfName: break;
  }
  return {unexpected(site.token(), "the end of the operator name")};
}

Draft unexpected(const Token& token, std::string_view what, std::string_view code) {
  if (token.is(TokenKind::End)) {
    return error(code, token.span, "expected {}, found the end of the schema", what);
  }
  return mismatch(code, token.span, what, token.text);
}

Draft mismatch(std::string_view code, Span span, std::string_view what, std::string_view found) {
  return plain_error(code, span, quote_between({"expected ", what, ", found "}, found));
}

Draft reserved_word(const Token& token, std::string_view role) {
  return error(codes::invalid_name, token.span, "expected {}, found the reserved word {}", role,
               quote(token.text))
      .help("choose another name");
}

std::optional<std::size_t> group_end(const Tokens& tokens, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t index = open; index < open + lookahead_limit; ++index) {
    if (tokens[index].is(TokenKind::End)) break;
    if (tokens[index].is_any("([{")) ++depth;
    if (tokens[index].is_any(")]}") && --depth == 0) return index + 1;
  }
  return std::nullopt;
}

bool ends_item(const Token& token) {
  return token.is_any(",)") || token.is(TokenKind::End) || token.is(TokenKind::Arrow);
}

}  // namespace schemacheck::grammar::advice
