#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "sources/python/names.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::sources::python {

/// What is known of a string expression.
struct StringValue {
  support::MappedText mapped;  // with `*` for each unknown part
  bool is_static = true;

  [[nodiscard]] const std::string& text() const { return mapped.text(); }
};

/// Works out literals, `+`, f-strings and constants. One object serves one file, and gives up
/// once constants have multiplied the text far beyond the file's size.
class Strings {
 public:
  Strings(const Code& code, const Names& names);

  StringValue evaluate(Tokens expression);

 private:
  /// Where the value goes, and how many constants and parentheses led here.
  struct Target {
    StringValue& value;
    int depth = 0;
    bool is_shared = false;  // the text has other uses, so fixes must not edit it
  };
  struct Literal;

  bool spend(std::size_t work);
  static void add_unknown(Span place, const Target& target);
  void add_sum(Tokens expression, const Target& target);
  void add_term(Tokens term, const Target& target);
  void add_constant(std::string_view name, TokenId at, const Target& target);
  void add_literal(TokenId token, const Target& target);
  /// Each takes the offset of a `\` or a `{`, and gives that of what follows the construct.
  std::uint32_t add_escape(const Literal& literal, std::uint32_t at, const Target& target);
  std::uint32_t add_field(const Literal& literal, std::uint32_t at, const Target& target);

  const Code& code_;
  const Names& names_;
  std::size_t budget_;
};

}  // namespace schemacheck::sources::python
