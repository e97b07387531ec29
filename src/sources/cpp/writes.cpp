#include "sources/cpp/writes.hpp"
#include "support/shorter_first.hpp"

#include <map>

namespace schemacheck::sources::cpp {
namespace {

/// How far one expression is followed, which keeps nested ones linear.
constexpr std::size_t longest_expression = 256;

/// What an expression that starts at a parameter has come to.
enum class Shape : std::uint8_t { Tensor, List, Elements, Other };

struct Tracked {
  std::size_t parameter;
  Shape shape;
  bool is_likely_output = false;
};

Shape shape_of(const InferredType& type) {
  if (type.is(TypeKind::Optional)) return shape_of(type.elements[0]);
  if (type.is(TypeKind::Tensor)) return Shape::Tensor;
  return type.is(TypeKind::List) && shape_of(type.elements[0]) == Shape::Tensor ? Shape::List
                                                                                : Shape::Other;
}

bool is_in_place_name(const Token& word) {
  const std::string_view name = word.text;
  return word.is_word() && name.size() > 1 && name.back() == '_' && name.end()[-2] != '_' &&
         !word.is_any({"requires_grad_", "share_memory_", "detach_"});
}

/// On a view, these change only the view.
bool changes_only_shape(const Token& method) {
  return method.is_any({"resize_", "resize_as_", "squeeze_", "unsqueeze_", "t_", "transpose_",
                        "as_strided_", "set_"});
}

bool is_compound_assignment(const Token& token) {
  return token.is_any({"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="});
}

/// What a method gives that shares its tensor's memory.
Shape result_of(const Token& method, Shape shape) {
  if (method.is("value")) return shape;
  if (shape == Shape::List)
    return method.is_any({"at", "front", "back"}) ? Shape::Tensor : Shape::Other;
  if (shape != Shape::Tensor) return Shape::Other;
  if (method.is_any({"data_ptr", "mutable_data_ptr", "data", "accessor"})) return Shape::Elements;
  return method.is_any({"view", "view_as", "narrow", "select", "slice", "squeeze", "unsqueeze", "t",
                        "transpose", "permute", "diagonal", "as_strided", "detach"})
             ? Shape::Tensor
             : Shape::Other;
}

/// The members and subscripts that follow a name.
struct Chain {
  Shape shape;
  std::size_t end = 1;
  bool is_view = false;
  bool ends_in_item = false;
  bool writes = false;
  std::size_t mutable_pointer_end = 0;
};

Chain follow(Tokens tokens, Shape shape) {
  Chain chain{shape};
  std::size_t& i = chain.end;
  while (i + 1 < tokens.size() && chain.shape != Shape::Other) {
    if (tokens[i].is("[")) {
      chain.ends_in_item = chain.shape != Shape::List;
      chain.is_view = chain.ends_in_item;
      if (chain.shape == Shape::List) chain.shape = Shape::Tensor;
      i = after_group(tokens, i);
      continue;
    }
    if (!tokens[i].is_any({".", "->"})) break;
    i += tokens[i + 1].is("template") && i + 2 < tokens.size() ? 2 : 1;
    const Token& method = tokens[i++];
    chain.writes = chain.shape == Shape::Tensor && is_in_place_name(method);
    if (chain.shape == Shape::Tensor && method.is("mutable_data_ptr"))
      chain.mutable_pointer_end = i;
    if (chain.is_view && changes_only_shape(method)) return {Shape::Other};
    if (chain.writes) return chain;
    chain.is_view = chain.is_view || (chain.shape == Shape::Tensor && !method.is("value"));
    chain.shape = result_of(method, chain.shape);
    chain.ends_in_item = false;
    if (i < tokens.size() && tokens[i].is("<")) i = after_group(tokens, i);
    if (i < tokens.size() && tokens[i].is("(")) i = after_group(tokens, i);
  }
  return chain;
}

class WriteFinder {
 public:
  WriteFinder(Tokens body, const std::vector<Declared>& parameters, const Declared& returned)
      : body_(body) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Declared& parameter = parameters[i];
      const Shape shape = shape_of(parameter.type);
      const bool is_likely_output =
          parameter.name.starts_with("out") || (parameter.is_reference && !parameter.is_const);
      if (shape != Shape::Other) tracked_[parameter.name] = {i, shape, is_likely_output};
    }
    trusts_mutable_pointers_ = returned.type_spelling.ends_with("void") || tells_pointers_apart();
  }

  std::vector<Write> find() && {
    for (std::size_t i = 0; i < body_.size() && !tracked_.empty(); ++i) {
      if (!body_[i].is_word() || before(i).is_any({".", "->"})) continue;
      if (after(i).is("(")) on_call(i);
      const auto found = tracked_.find(body_[i].text);
      if (found != tracked_.end() && !before(i).is("::")) on_name(i, found->second);
    }
    std::vector<Write> writes;
    for (const auto& entry : first_writes_) writes.push_back({entry.first, entry.second});
    return writes;
  }

 private:
  [[nodiscard]] Token before(std::size_t i, std::size_t distance = 1) const {
    return i >= distance ? body_[i - distance] : Token{};
  }
  [[nodiscard]] Token after(std::size_t i) const {
    return i + 1 < body_.size() ? body_[i + 1] : Token{};
  }
  [[nodiscard]] Tokens from(std::size_t i) const {
    return body_.subspan(i, std::min(longest_expression, body_.size() - i));
  }

  /// Some kernels take a mutable pointer to every tensor, their own fresh result among them, and
  /// never a const one. There it says nothing about what is written.
  [[nodiscard]] bool tells_pointers_apart() const {
    bool has_own_result = false;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      if (body_[i].is("const_data_ptr")) return true;
      if (!body_[i].is("mutable_data_ptr")) continue;
      const bool is_local = before(i, 2).is_word() && !tracked_.contains(before(i, 2).text);
      has_own_result = has_own_result || is_local;
    }
    return !has_own_result;
  }

  /// Whether the name at `i` is being declared anew.
  [[nodiscard]] bool is_declared(std::size_t i) const {
    if (!after(i).is_any({"=", ";", ",", ")", ":", "{", "("})) return false;
    const Token type = before(i, before(i).is_any({"&", "*"}) ? 2 : 1);
    return (type.is_word() && !type.is_any({"return", "else", "do"})) || before(i).is(">");
  }

  void on_name(std::size_t i, Tracked name) {
    const bool is_dereferenced = before(i).is("*") && !is_declared(i);
    if (is_declared(i) || (after(i).is("=") && !is_dereferenced)) {
      // `x = x.contiguous()` may be a copy, so later writes prove nothing.
      if (!before(i).is("*") || after(i).is_any({"=", ";"})) tracked_.erase(body_[i].text);
      return;
    }
    const Tokens tokens = from(i);
    const Chain chain = follow(tokens, name.shape);
    const Token next = chain.end < tokens.size() ? tokens[chain.end] : Token{};
    const bool is_item = chain.ends_in_item || (is_dereferenced && chain.shape == Shape::Elements);
    const bool is_assigned =
        (is_item && next.is("=")) ||
        ((is_item || chain.shape == Shape::Tensor) && is_compound_assignment(next));
    if (chain.mutable_pointer_end > 0 && trusts_mutable_pointers_) {
      first_writes_.try_emplace(name.parameter, span_of(tokens.first(chain.mutable_pointer_end)));
    } else if (chain.writes || (is_assigned && chain.shape != Shape::Other)) {
      first_writes_.try_emplace(name.parameter, span_of(tokens.first(chain.end)));
    } else if (chain.shape == Shape::Elements && !is_item && next.is(";") && before(i).is("=") &&
               before(i, 2).is_word() && is_declared(i - 2)) {
      tracked_[before(i, 2).text] = {name.parameter, Shape::Elements};
    }
  }

  /// `at::add_out(out, ...)`, `at::add_outf(..., out)` and `at::zero_(self)`.
  void on_call(std::size_t i) {
    const Token& callee = body_[i];
    const bool is_qualified = before(i).is("::");
    const bool is_pytorch = is_qualified && before(i, 2).is_any({"at", "torch", "stable"});
    const bool takes_out_last = callee.text.ends_with("_outf");
    const bool takes_out_first =
        callee.text.ends_with("_out") || (is_pytorch && is_in_place_name(callee));
    if ((!takes_out_first && !takes_out_last) || (is_qualified && !is_pytorch)) return;
    const Tokens call = from(i);
    const std::size_t end = after_group(call, 1);
    if (end < 4 || !call[end - 1].is(")")) return;
    const std::vector<Tokens> arguments = split_at_commas(call.subspan(2, end - 3), Angles::Ignore);
    Tokens target = takes_out_last ? arguments.back() : arguments.front();
    if (!target.empty() && target[0].is("*")) target = target.subspan(1);
    const auto found = target.empty() ? tracked_.end() : tracked_.find(target[0].text);
    if (found == tracked_.end()) return;
    const Chain chain = follow(target, found->second.shape);
    // A project's own `_out` function may take its output in any place.
    if (chain.shape == Shape::Tensor && chain.end == target.size() &&
        (is_pytorch || found->second.is_likely_output)) {
      first_writes_.try_emplace(found->second.parameter, span_of(target));
    }
  }

  Tokens body_;
  bool trusts_mutable_pointers_ = true;
  std::map<std::string_view, Tracked, support::ShorterFirst> tracked_;
  std::map<std::size_t, Span> first_writes_;
};

}  // namespace

std::vector<Write> find_writes(Tokens body, const std::vector<Declared>& parameters,
                               const Declared& returned) {
  return WriteFinder(body, parameters, returned).find();
}

}  // namespace schemacheck::sources::cpp
