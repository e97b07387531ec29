#include "grammar/advice/foreign_types.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grammar/advice/advice.hpp"
#include "support/ascii.hpp"
#include "support/suggest.hpp"

namespace schemacheck::grammar::advice {
namespace {

struct Spelling {
  std::string_view foreign;
  std::string_view schema;
  bool is_certain = true;
};

// clang-format off
constexpr auto plain_spellings = std::to_array<Spelling>({
    {"int64_t", "int"}, {"double", "float"}, {"void", "None"}, {"string", "str"},
    {"string_view", "str"}, {"String", "str"}, {"int32_t", "int"}, {"int16_t", "int"},
    {"int8_t", "int"}, {"uint64_t", "int"}, {"uint32_t", "int"}, {"uint16_t", "int"},
    {"uint8_t", "int"}, {"size_t", "int"}, {"ssize_t", "int"}, {"int64", "int"}, {"int32", "int"},
    {"integer", "int"}, {"Integer", "int"}, {"Long", "int"}, {"Double", "float"},
    {"float64", "float"}, {"float32", "float"}, {"boolean", "bool"}, {"Boolean", "bool"},
    {"Number", "Scalar"}, {"number", "Scalar"}, {"dtype", "ScalarType"}, {"DType", "ScalarType"},
    {"Dtype", "ScalarType"}, {"memory_format", "MemoryFormat"}, {"IValue", "Any"},
    {"IntArrayRef", "int[]"}, {"IntList", "int[]"}, {"IntHeaderOnlyArrayRef", "int[]"},
    {"SymIntArrayRef", "SymInt[]"}, {"OptionalIntArrayRef", "int[]?"},
    {"OptionalSymIntArrayRef", "SymInt[]?"}, {"TensorList", "Tensor[]"},
    {"ITensorListRef", "Tensor[]"}, {"IOptTensorListRef", "Tensor?[]"},
    {"OptionalTensorRef", "Tensor?"}, {"TensorBase", "Tensor"}, {"LongTensor", "Tensor"},
    {"FloatTensor", "Tensor"}, {"IntTensor", "Tensor"}, {"BoolTensor", "Tensor"},
    {"Size", "SymInt[]", false}, {"SymFloat", "float", false}, {"object", "Any", false},
    {"DimVector", "int[]", false}, {"Variable", "Tensor", false},
});

enum class Shape : std::uint8_t { List, Optional, OptionalList, Tuple, Named, Complex };

struct Generic {
  std::string_view foreign;
  Shape shape;
  std::string_view schema{};
};

constexpr auto generics = std::to_array<Generic>({
    {"List", Shape::List}, {"list", Shape::List}, {"Sequence", Shape::List},
    {"Iterable", Shape::List}, {"vector", Shape::List}, {"array", Shape::List},
    {"ArrayRef", Shape::List}, {"HeaderOnlyArrayRef", Shape::List}, {"IListRef", Shape::List},
    {"SmallVector", Shape::List}, {"Optional", Shape::Optional}, {"optional", Shape::Optional},
    {"OptionalArrayRef", Shape::OptionalList}, {"Tuple", Shape::Tuple}, {"tuple", Shape::Tuple},
    {"pair", Shape::Tuple}, {"Dict", Shape::Named, "Dict"}, {"dict", Shape::Named, "Dict"},
    {"Mapping", Shape::Named, "Dict"}, {"map", Shape::Named, "Dict"},
    {"unordered_map", Shape::Named, "Dict"}, {"Union", Shape::Named, "Union"},
    {"variant", Shape::Named, "Union"}, {"Future", Shape::Named, "Future"},
    {"RRef", Shape::Named, "RRef"}, {"Await", Shape::Named, "Await"}, {"complex", Shape::Complex},
});
// clang-format on

[[gnu::always_inline]] constexpr bool is_c_integer_word(std::string_view word) {
  return word == "unsigned" || word == "signed" || word == "long" || word == "short";
}

std::string union_spelling(std::vector<std::string> members) {
  const bool has_none = std::erase(members, "None") != 0;
  if (members.empty()) return "None";
  const std::string_view mark = has_none ? "?" : "";
  if (members.size() == 1) return fmt::format("{}{}", members[0], mark);
  return fmt::format("Union({}){}", fmt::join(members, ", "), mark);
}

/// Reads foreign spellings only to suggest a repair; it accepts nothing on the grammar's behalf.
class Translator {
 public:
  Translator(const Tokens& tokens, std::size_t start)
      : tokens_(tokens), at_(start), limit_(start + lookahead_limit) {}

  std::optional<Translation> translate(bool takes_suffixes) {
    std::string type = alternatives(takes_suffixes);
    if (has_failed_) return std::nullopt;
    return Translation{std::move(type), at_, is_certain_};
  }

 private:
  template <typename Wanted>
  [[gnu::always_inline]] bool take(Wanted wanted) {
    if (!tokens_[at_].is(wanted)) return false;
    ++at_;
    return true;
  }

  /// `const` is also a valid argument name, which is what it is when the item ends after it.
  bool take_const() {
    return tokens_[at_].is("const") && !tokens_[at_ + 1].is_any(",)=") && take("const");
  }

  std::string fail() {
    has_failed_ = true;
    return {};
  }

  std::string alternatives(bool takes_suffixes) {
    std::string first = decorated(takes_suffixes);
    if (has_failed_ || !tokens_[at_].is('|')) return first;
    std::vector<std::string> members{std::move(first)};
    while (!has_failed_ && take('|')) members.push_back(decorated(true));
    return union_spelling(std::move(members));
  }

  std::string decorated(bool takes_suffixes) {
    if (at_ >= limit_) return fail();
    bool is_const = take_const();
    std::string type = bare();
    const std::size_t bare_end = at_;
    skip_suffixes();
    if (!takes_suffixes && !tokens_[at_].is_any("|&")) at_ = bare_end;
    if (at_ != bare_end) type += tokens_.text(bare_end, at_);
    is_const = take_const() || is_const;
    // A mutable reference or a pointer may stand for a write, or for an optional.
    while (at_ < limit_ &&
           (take('&') || (tokens_[at_].is('*') && tokens_[at_ + 1].is_identifier() && take('*')))) {
      is_certain_ = is_certain_ && is_const && tokens_[at_ - 1].is('&');
    }
    return type;
  }

  void skip_suffixes() {
    while (at_ < limit_) {
      if (tokens_[at_].is('[') && tokens_[at_ + 1].is(']')) {
        at_ += 2;
      } else if (tokens_[at_].is('[') && tokens_[at_ + 1].is(TokenKind::Number) &&
                 tokens_[at_ + 2].is(']')) {
        at_ += 3;
      } else if (const auto end = annotation_end(tokens_, at_)) {
        at_ = *end;
      } else if (!take('?')) {
        return;
      }
    }
  }

  std::string bare() {
    if (take('(')) return generic({"", Shape::Tuple}, ')');
    if (is_c_integer_word(tokens_[at_].text)) return c_number();
    if (tokens_[at_].is("char") && tokens_[at_ + 1].is('*')) {
      at_ += 2;
      return "str";
    }
    const std::size_t end = qualified_name_end(tokens_, at_);
    if (end == at_) return fail();
    const std::size_t first = std::exchange(at_, end);
    if (tokens_[first].word().role == Role::ClassPath) return std::string(tokens_.text(first, end));
    const Token& name = tokens_[end - 1];
    const auto known = tokens_[at_].is_any("<([")
                           ? std::ranges::find(generics, name.text, &Generic::foreign)
                           : generics.end();
    if (known != generics.end()) {
      if (take('<')) return generic(*known, '>');
      if (known->shape != Shape::Complex && take('(')) return generic(*known, ')');
      if (known->shape != Shape::Complex && take('[')) return generic(*known, ']');
    }
    return plain(name);
  }

  std::string c_number() {
    while (at_ < limit_ && is_c_integer_word(tokens_[at_].text)) ++at_;
    if (take("double")) return "float";
    if (!take("int")) take("char");
    return "int";
  }

  std::string plain(const Token& name) {
    const Role role = name.word().role;
    if (role == Role::Type || role == Role::VersionedType) return std::string(name.text);
    const auto known = std::ranges::find(plain_spellings, name.text, &Spelling::foreign);
    if (known != plain_spellings.end()) {
      is_certain_ = is_certain_ && known->is_certain;
      return std::string(known->schema);
    }
    support::Suggester suggester(name.text);
    for (const Word& word : known_words) {
      const bool is_current = word.releases.newest == newest_torch;
      if (names_a_type(word) && word.role != Role::ClassPath && is_current) {
        suggester.consider(word.text);
      }
    }
    const std::optional<std::string_view> best = suggester.best();
    if (!best || *best == name.text) return fail();
    is_certain_ = is_certain_ &&
                  std::ranges::equal(*best, name.text, {}, support::to_lower, support::to_lower);
    return std::string(*best);
  }

  /// The arguments of a generic type, after its opening bracket.
  std::string generic(const Generic& kind, char closer) {
    std::vector<std::string> types;
    Shape shape = kind.shape;
    while (!has_failed_ && !take(closer)) {
      if (!types.empty() && !take(',')) return fail();
      if (types.size() == 1 && shape == Shape::List && take(TokenKind::Number)) continue;
      if (types.size() == 1 && shape == Shape::Tuple && take(TokenKind::Dots)) {
        shape = Shape::List;
      } else {
        types.push_back(alternatives(true));
      }
    }
    if (shape == Shape::Tuple) return fmt::format("({})", fmt::join(types, ", "));
    if (types.empty()) return fail();
    if (kind.schema == "Union") return union_spelling(std::move(types));
    if (shape == Shape::Named) return fmt::format("{}({})", kind.schema, fmt::join(types, ", "));
    if (types.size() != 1) return fail();
    if (shape == Shape::Complex) return "complex";
    return types[0] + (shape == Shape::List ? "[]" : shape == Shape::Optional ? "?" : "[]?");
  }

  const Tokens& tokens_;
  std::size_t at_;
  std::size_t limit_;
  bool is_certain_ = true;
  bool has_failed_ = false;
};

}  // namespace

std::optional<Translation> translate_type(const Tokens& tokens, std::size_t start,
                                          bool takes_suffixes) {
  return Translator(tokens, start).translate(takes_suffixes);
}

std::size_t qualified_name_end(const Tokens& tokens, std::size_t start) {
  std::size_t end = start;
  while (end < start + lookahead_limit) {
    const bool has_colons = tokens[end].is(':') && tokens[end + 1].is(':');
    const std::size_t word = end + (has_colons ? 2 : end != start && tokens[end].is('.') ? 1 : 0);
    if ((word == end && end != start) || !tokens[word].is(TokenKind::Word)) break;
    end = word + 1;
  }
  return end;
}

}  // namespace schemacheck::grammar::advice
