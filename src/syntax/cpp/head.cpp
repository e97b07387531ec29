#include "syntax/cpp/head.hpp"

#include <algorithm>

#include "syntax/cpp/variable.hpp"

namespace schemacheck::syntax::cpp {
namespace {

/// A word that parentheses may follow without making it a function's name.
bool is_specifier(const Token& word) {
  return (word.text.starts_with("__") && word.text.ends_with("__")) || is_fundamental(word) ||
         word.is_any({"__attribute", "__declspec", "alignas", "decltype", "noexcept", "throw",
                      "requires", "explicit", "static_assert", "sizeof", "_Pragma", "asm"});
}

/// The name of the operator function whose sign is spelt so, perhaps with template arguments.
std::string_view operator_name(Tokens sign) {
  constexpr std::string_view keyword = "operator";
  // A sign stands before those that it starts with.
  constexpr std::string_view names[] = {
      "operator()", "operator[]", "operator<=>", "operator<<=", "operator>>=", "operator<<",
      "operator>>", "operator<=", "operator>=",  "operator==",  "operator!=",  "operator+=",
      "operator-=", "operator*=", "operator/=",  "operator%=",  "operator&=",  "operator|=",
      "operator^=", "operator++", "operator--",  "operator&&",  "operator||",  "operator->",
      "operator=",  "operator<",  "operator>",   "operator+",   "operator-",   "operator*",
      "operator/",  "operator%",  "operator&",   "operator|",   "operator^",   "operator~",
      "operator!",  "operator,"};
  std::string text(keyword);
  for (const Token& token : sign) text += token.text;
  for (const std::string_view name : names) {
    if (text.starts_with(name)) return name;
  }
  const bool converts = !sign.empty() && !sign[0].is_string() && !sign[0].is_any({"new", "delete"});
  return converts ? "operator cast" : keyword;
}

class HeadReader {
 public:
  explicit HeadReader(Tokens tokens) : tokens_(tokens) {}

  Head read() && {
    while (position_ < tokens_.size() && step()) {
    }
    if (tokens_.size() > 1 && tokens_.back().is_string() && tokens_.last(2)[0].is("extern"))
      return {Head::Kind::Linkage};
    if (head_.kind == Head::Kind::Other && start_ + 1 < tokens_.size()) {
      head_.kind = Head::Kind::Variable;
      head_.type = tokens_.subspan(start_);
    }
    return std::move(head_);
  }

 private:
  [[nodiscard]] bool is_at(std::size_t i, std::string_view text) const {
    return i < tokens_.size() && tokens_[i].is(text);
  }
  [[nodiscard]] Tokens between(std::size_t begin, std::size_t end) const {
    return tokens_.subspan(begin, std::max(begin, end) - begin);
  }
  /// Whether a function's name was seen that is not likely to be a macro before the real one.
  [[nodiscard]] bool has_function() const {
    return head_.kind == Head::Kind::Function && !is_named_like_macro_;
  }

  /// Reads on, and returns whether there may be more to learn.
  bool step() {
    const Token& token = tokens_[position_];
    if (token.is_any({"=", ":", "->", "requires"})) return on_separator(token);
    if (token.nesting() > 0) {
      position_ = after_group(tokens_, position_);
      return true;
    }
    if (token.is("template")) return on_template();
    if (token.is("namespace")) return on_namespace();
    if (token.is("using")) return on_using();
    if (token.is("typedef")) return on_typedef();
    if (token.is_any({"struct", "class", "union", "enum"})) return on_class();
    head_.is_static = head_.is_static || token.is("static");
    head_.is_virtual = head_.is_virtual || token.is("virtual");
    head_.is_friend = head_.is_friend || token.is("friend");
    head_.is_global = head_.is_global || token.is("__global__");
    head_.is_device = head_.is_device || token.is("__device__");
    if (token.is_word() && !is_specifier(token)) {
      on_name();
    } else {
      ++position_;
    }
    return true;
  }

  bool on_separator(const Token& token) {
    const Tokens rest = tokens_.subspan(++position_);
    const bool is_function = head_.kind == Head::Kind::Function;
    if (token.is("requires")) return !has_function();
    if (token.is("=") && (!has_function() || is_at(position_, "delete"))) {
      head_.kind = Head::Kind::Other;
    }
    if (token.is("->") && is_function) head_.type = rest;
    if (token.is(":") && is_function) head_.initialisers = tokens_.subspan(position_ - 1);
    if (token.is(":") && head_.kind == Head::Kind::Class) head_.type = rest;
    return false;
  }

  bool on_template() {
    if (!is_at(position_ + 1, "<")) {  // an explicit instantiation
      head_ = {};
      start_ = tokens_.size();
      return false;
    }
    const std::size_t end = after_group(tokens_, position_ + 1);
    head_.template_list = between(position_ + 2, end - 1);
    ++template_lists_;
    Path names;
    for (const TemplateParameter& one : read_template_parameters(head_.template_list)) {
      names.push_back(one.name);
    }
    head_.template_parameters.insert(head_.template_parameters.begin(), names.begin(), names.end());
    head_.kind = Head::Kind::Other;
    head_.is_template = true;
    start_ = position_ = end;
    return true;
  }

  bool on_namespace() {
    const bool is_inline = position_ > 0 && is_at(position_ - 1, "inline");
    head_ = {Head::Kind::Namespace};
    head_.where = tokens_[position_++].where();
    if (!is_inline) head_.name = read_name(tokens_, position_);
    if (is_at(position_, "=")) {
      head_.kind = Head::Kind::Alias;
      head_.type = tokens_.subspan(position_ + 1);
    }
    return false;
  }

  bool on_using() {
    const bool is_directive = is_at(++position_, "namespace");
    if (is_directive || is_at(position_, "typename")) ++position_;
    const std::size_t start = position_;
    head_.kind = is_directive ? Head::Kind::UsingNamespace : Head::Kind::Alias;
    head_.name = read_name(tokens_, position_);
    head_.where = location_of(between(start, position_));
    head_.type = is_at(position_, "=") ? tokens_.subspan(position_ + 1) : between(start, position_);
    if (!is_directive && !head_.name.parts.empty()) head_.name = {{head_.name.parts.back()}};
    return false;
  }

  bool on_typedef() {
    head_.is_typedef = true;
    const Tokens rest = tokens_.subspan(++position_);
    if (!rest.empty() && rest[0].is_any({"struct", "class", "union", "enum"})) return true;
    const Variable alias = read_variable(rest);
    head_.kind = Head::Kind::Alias;
    head_.type = alias.type;
    if (alias.name != nullptr) {
      head_.name = {{alias.name->text}};
      head_.where = alias.name->where();
    }
    return false;
  }

  bool on_class() {
    if (has_function()) return false;
    head_.is_scoped = head_.is_enumeration;
    if (tokens_[position_].is("enum")) head_.is_enumeration = true;
    head_.is_union = tokens_[position_].is("union");
    head_.kind = Head::Kind::Class;
    head_.name = {};
    head_.type = {};
    head_.where = tokens_[position_++].where();
    return true;
  }

  void on_name() {
    const std::size_t start = position_;
    const bool is_destructor = start > 0 && is_at(start - 1, "~");
    Name name = read_name(tokens_, position_);
    const auto is_last_part = [&](const Token& t) {
      return t.text.data() == name.parts.back().data();
    };
    const Token& last = *std::ranges::find_if(between(start, position_), is_last_part);
    const auto after_last = static_cast<std::size_t>(&last - tokens_.data()) + 1;
    const bool has_arguments = position_ > after_last && !last.is("operator");
    if (last.is("operator")) {
      position_ = after_last + std::size_t{is_at(after_last, "(")};
      while (position_ < tokens_.size() && !is_at(position_, "(")) ++position_;
      name.parts.back() = operator_name(between(after_last, position_));
    }
    if (is_at(position_, "::") && is_at(position_ + 1, "~") && is_at(position_ + 3, "(")) {
      name.parts.push_back("~");
      position_ += 3;
    }
    if (is_destructor) name.parts.back() = "~";
    const bool is_called = is_at(position_, "(") && !is_at(position_ + 1, "*");
    const bool is_class = head_.kind == Head::Kind::Class;
    const bool is_attribute = last.looks_like_macro() && (has_function() || is_class);
    if (is_called ? is_attribute : (!is_class || last.is("final"))) return;
    head_.name = std::move(name);
    head_.where = last.where();
    head_.is_specialisation = has_arguments;
    head_.template_arguments = has_arguments ? between(after_last + 1, position_ - 1) : Tokens();
    // In `template <class T> void S<T>::f()` the list is the class's.
    std::size_t lists_of_classes = 0;
    for (std::size_t i = start + 1; i < after_last; ++i) {
      lists_of_classes += std::size_t{is_at(i - 1, ">") && is_at(i, "::")};
    }
    if (lists_of_classes >= template_lists_) head_.template_list = {};
    if (!is_called) return;
    const std::size_t end = after_group(tokens_, position_);
    head_.kind = Head::Kind::Function;
    head_.type = trailing_type(between(start_, start));
    head_.parameters = between(position_ + 1, end - 1);
    is_named_like_macro_ = last.looks_like_macro() && head_.type.empty();
    position_ = end;
  }

  Tokens tokens_;
  std::size_t position_ = 0;
  std::size_t start_ = 0;  // after any `template <...>`
  std::size_t template_lists_ = 0;
  Head head_;
  bool is_named_like_macro_ = false;
};

}  // namespace

Head read_head(Tokens tokens) { return HeadReader(tokens).read(); }

std::vector<TemplateParameter> read_template_parameters(Tokens list) {
  std::vector<TemplateParameter> parameters;
  for (const Tokens part : split_at_commas(list, Angles::Nest)) {
    const auto end = std::ranges::find(part, "=", &Token::text);
    parameters.push_back({end - part.begin() > 1 && end[-1].is_word() ? end[-1].text : "",
                          std::ranges::count(part.begin(), end, "...", &Token::text) > 0,
                          Tokens(end + (end != part.end() ? 1 : 0), part.end())});
  }
  return parameters;
}

Tokens trailing_type(Tokens tokens) {
  const auto is_storage = [](const Token& token) {
    return token.is_any({"static", "inline", "constexpr", "extern", "virtual", "explicit"}) ||
           (token.text.starts_with("__") && token.text.ends_with("__"));
  };
  for (std::size_t end = tokens.size(), depth = 0; end > 0; --end) {  // `__launch_bounds__(128)`
    const Token& token = tokens[end - 1];
    if (token.is(")")) ++depth;
    if (depth == 0 && !is_storage(token)) break;
    if (depth == 0) tokens = tokens.first(end - 1);
    if (token.is("(")) --depth;
  }
  std::size_t start = tokens.size();
  const auto follows = [&](std::string_view text) {
    return start > 0 && tokens[start - 1].is(text);
  };
  while (follows("&") || follows("&&") || follows("*") || follows("const")) --start;
  while (true) {
    for (int depth = 0; start > 0 && (depth > 0 || follows(">")); --start) {
      depth += int{follows(">")} - int{follows("<")};
    }
    if (start == 0 || !tokens[start - 1].is_word()) return {};
    --start;
    if (!follows("::")) break;
    --start;
    const bool is_global = start == 0 || is_storage(tokens[start - 1]) || follows("const") ||
                           !(tokens[start - 1].is_word() || follows(">"));
    if (is_global) break;
  }
  while (start > 0 && is_fundamental(tokens[start]) && is_fundamental(tokens[start - 1])) --start;
  if (follows("const")) --start;
  return tokens.subspan(start);
}

}  // namespace schemacheck::syntax::cpp
