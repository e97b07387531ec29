#include "sources/python/writes.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "sources/python/shapes.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr std::uint32_t max_annotation_bytes = 256;

bool is_in_place(std::string_view name) {
  // These change nothing that a caller's values depend on.
  return name.size() > 1 && name.ends_with('_') && !name.ends_with("__") &&
         !is_one_of(name, {"requires_grad_", "share_memory_", "detach_", "rename_", "_coalesced_"});
}

bool is_view_method(std::string_view name) {
  return is_one_of(name, {"view", "view_as", "narrow", "select", "squeeze", "unsqueeze", "permute",
                          "transpose", "t", "detach", "diagonal", "unflatten", "as_strided"});
}

bool is_assigning_symbol(std::string_view word) {
  return word.ends_with('=') && !is_one_of(word, {"==", "!=", "<=", ">=", ":="});
}

class WriteFinder {
 public:
  WriteFinder(const Code& code, const Names& names, StatementId function)
      : code_(code), names_(names), function_(function) {}

  std::vector<WrittenParameter> run() && {
    for (const Parameter& parameter : code_.parameters(function_)) add_parameter(parameter);
    const StatementId end = code_.statement(function_).body_end;
    for (StatementId id = function_ + 1; id < end;) {
      const Statement& statement = code_.statement(id);
      if (is_one_of(statement.keyword, {"def", "class"})) {
        id = statement.body_end;
        continue;
      }
      read_statement(statement.tokens);
      ++id;
    }
    return std::move(parameters_);
  }

 private:
  struct Live {
    std::size_t index = 0;
    TokenId until = 0;  // where the name gets another value
  };

  /// A parameter with the subscripts and views after it, which share its memory.
  struct Place {
    WrittenParameter* parameter = nullptr;
    Tokens tokens{};
    int subscripts = 0;
    bool ends_in_subscript = false;
    bool may_be_copy = false;  // indexing with a tensor copies
  };

  void add_parameter(const Parameter& parameter) {
    const std::string_view name = code_.word(parameter.name);
    if (const auto [entry, is_new] = live_.try_emplace(name); is_new) {
      const std::span<const Assignment> all = names_.in_scope(name, function_);
      const auto rebinding = std::find_if(all.begin(), all.end(), [](const Assignment& a) {
        return a.kind != Assignment::Kind::Parameter && a.kind != Assignment::Kind::Update;
      });
      entry->second = {parameters_.size(),
                       rebinding == all.end() ? code_.token_count() : rebinding->from};
    }
    const std::string_view annotation = code_.span(parameter.annotation).in(code_.text());
    parameters_.push_back({std::string(name), code_.token(parameter.name).span,
                           parameter.is_positional,
                           std::string(annotation.substr(0, max_annotation_bytes))});
  }

  void read_statement(Tokens tokens) {
    for (TokenId at = tokens.begin; at < tokens.end; ++at) {
      if (code_.opens_call(at)) read_function_call(at);
      const Place place = place_at(at);
      if (place.parameter == nullptr) continue;
      const TokenId next = place.tokens.end;
      if (code_.is(next, ".") && is_in_place(code_.word(next + 1)) && code_.opens(next + 2, "(")) {
        // A statement of its own would be pointless on a copy.
        if (!place.may_be_copy || at == tokens.begin) record(place, {at, next + 2}, 1);
      } else if (at == tokens.begin && is_assigning_symbol(code_.word(next))) {
        const bool is_update = !code_.is(next, "=");
        if (is_update || place.ends_in_subscript) record(place, place.tokens, is_update ? 1 : 2);
      }
    }
  }

  /// `torch.add(a, b, out=x)`, `torch.relu_(x)` and `F.relu(x, inplace=True)`.
  void read_function_call(TokenId open) {
    const std::string origin = names_.certain_origin(code_.dotted_name_ending(open - 1));
    const bool is_aten = origin.starts_with("torch.ops.aten.");
    if (!origin.starts_with("torch.") || (origin.starts_with("torch.ops.") && !is_aten)) return;
    const Arguments arguments = code_.arguments(open);
    // A backward function takes the forward result as its input `out`.
    Tokens out = contains(origin, "backward") ? Tokens{} : arguments.named("out");
    if (code_.is_bracketed(out)) out = code_.inside(out.begin);
    for (const Tokens target : code_.split(out, ",")) record_argument(target, 1);
    const bool writes_first = is_in_place(last_name(origin)) ||
                              (is_aten && contains(origin, "_.")) ||
                              code_.is(arguments.named("inplace").begin, "True");
    if (writes_first) record_argument(arguments.at(0), contains(origin, "_foreach_") ? 0 : 1);
  }

  void record_argument(Tokens argument, int subscripts_of_list) {
    const Place place = place_at(argument.begin);
    if (place.parameter != nullptr && place.tokens.end == argument.end && !place.may_be_copy) {
      record(place, argument, subscripts_of_list);
    }
  }

  /// It takes `subscripts_of_list` subscripts for the write to reach a tensor inside a list.
  void record(const Place& place, Tokens write, int subscripts_of_list) {
    WrittenParameter& parameter = *place.parameter;
    if (!parameter.write_if_tensor) parameter.write_if_tensor = code_.span(write);
    if (!parameter.write_if_list && place.subscripts >= subscripts_of_list) {
      parameter.write_if_list = code_.span(write);
    }
  }

  Place place_at(TokenId first) {
    if (!code_.is(first, TokenKind::Name) || code_.is(first - 1, ".")) return {};
    const auto found = live_.find(code_.word(first));
    if (found == live_.end() || first >= found->second.until) return {};
    Place place{&parameters_[found->second.index], {first, first + 1}};
    for (TokenId& end = place.tokens.end;;) {
      const bool is_subscript = code_.opens(end, "[");
      const std::string_view member = code_.is(end, ".") ? code_.word(end + 1) : "";
      if (is_subscript) {
        ++place.subscripts;
        place.may_be_copy |= !is_basic_index(code_.inside(end));
        end = code_.after(end);
      } else if (is_one_of(member, {"data", "T", "mT"})) {
        end += 2;
      } else if (is_view_method(member) && code_.opens(end + 2, "(")) {
        end = code_.after(end + 2);
      } else {
        return place;
      }
      place.ends_in_subscript = is_subscript;
    }
  }

  /// Slices and constants only.
  [[nodiscard]] bool is_basic_index(Tokens index) const {
    const std::vector<Tokens> parts = code_.split(index, ",");
    return std::all_of(parts.begin(), parts.end(), [&](Tokens part) {
      return code_.find(part, ":") != part.end || code_.is(part.begin, ".") ||
             (part.size() <= 2 && code_.is(part.end - 1, TokenKind::Number));
    });
  }

  const Code& code_;
  const Names& names_;
  StatementId function_;
  std::vector<WrittenParameter> parameters_;
  std::map<std::string_view, Live> live_;
};

}  // namespace

std::vector<WrittenParameter> read_writes(const Code& code, const Names& names,
                                          StatementId function) {
  return WriteFinder(code, names, function).run();
}

}  // namespace schemacheck::sources::python
