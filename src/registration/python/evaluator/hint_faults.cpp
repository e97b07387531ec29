#include "registration/python/evaluator/hint_faults.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/python/evaluator/words.hpp"
#include "schema/releases.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"
#include "torch/hints_types.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

using support::quote;

constexpr std::string_view parameter_hints_help =
    "PyTorch takes `Tensor`, `int`, `float`, `bool`, `str`, `Number`, `dtype` and `device`, each "
    "also as `Optional`, and lists of tensors or numbers";
constexpr std::string_view result_hints_help =
    "PyTorch takes `None`, `Tensor`, `List[Tensor]`, `int`, `float`, `bool`, `Number`, and tuples "
    "of those with a fixed length";

/// The subscript in a hint such as `Optional[Tuple[int, int]]` that is a tuple of one type.
Syntax uniform_tuple(Syntax hint) {
  if (hint.is(Kind::Binary))
    return uniform_tuple(hint.left().is(Kind::None) ? hint.right() : hint.left());
  if (!hint.is(Kind::Subscript)) return {};
  const std::string_view head = last_name(hint.value().text());
  if (head == "Optional") return uniform_tuple(hint.index());
  const auto is_like_first = [&](Syntax item) {
    return item.is(Kind::Ellipsis) || item.text() == hint.index()[0].text();
  };
  const bool is_uniform =
      !hint.index().is(Kind::Tuple) ||
      (hint.index().size() > 0 && std::ranges::all_of(hint.index().children(), is_like_first));
  return is_one_of(head, {"Tuple", "tuple"}) && is_uniform ? hint : Syntax();
}

/// The hint with a list for its tuple.
torch::Hint with_list(torch::Hint hint) {
  if (is_one_of(hint.name, {"typing.Tuple", "builtins.tuple"}) && !hint.arguments.empty()) {
    return {torch::Hint::Kind::Subscript, "typing.List", {hint.arguments.front()}};
  }
  for (torch::Hint& argument : hint.arguments) argument = with_list(std::move(argument));
  return hint;
}

class FaultWording {
 public:
  FaultWording(const Signature& signature, const torch::HintFault& fault, TorchRange releases)
      : signature_(signature),
        fault_(fault),
        releases_(releases),
        where_(signature.locate(fault.place)) {}

  Refusal explain() && {
    using enum torch::HintFault::Kind;
    switch (fault_.kind) {
      case BadPassing: bad_passing(); break;
      case NoHint: no_hint(); break;
      case BadHint: bad_hint(); break;
      case BadDefault: bad_default(); break;
      case MutatedString: mutated_string(); break;
      case MutatedAbsent: mutated_absent(); break;
      case MutatedNonTensor:
        say(Refusal::Kind::MutatesArgs,
            fmt::format("`mutates_args` names {}, which is not a tensor", quote(mutated_name())),
            "only tensors and lists of tensors can be written");
        break;
      case BothTags:
        say(Refusal::Kind::Form, "an operator cannot have both `Tag.out` and `Tag.inplace`");
        break;
      case OutTag:
        say(Refusal::Kind::Form, "the function does not fit `Tag.out`",
            "make each written parameter a keyword-only `Tensor`, and return one `Tensor` for "
            "each");
        break;
      case InplaceTag:
        say(Refusal::Kind::Form, "the function does not fit `Tag.inplace`",
            "take a `Tensor` first, name it alone in `mutates_args`, and return a `Tensor`");
        break;
    }
    return std::move(refusal_);
  }

 private:
  [[nodiscard]] bool is_result() const {
    return fault_.place.part == torch::HintPlace::Part::Result;
  }
  [[nodiscard]] bool is_of_old_releases() const { return fault_.release < releases_.newest; }
  [[nodiscard]] const torch::HintedParameter& parameter() const {
    return signature_.hinted.parameters[fault_.place.index];
  }
  [[nodiscard]] const std::string& mutated_name() const {
    return signature_.hinted.mutated[fault_.place.index];
  }
  [[nodiscard]] std::string pytorch() const {
    if (!is_of_old_releases()) return "PyTorch";
    return "PyTorch " + schema::describe(fault_.release);
  }
  [[nodiscard]] std::string subject() const {
    return is_result() ? "the result" : quote(parameter().name);
  }

  void say(Refusal::Kind kind, std::string message, std::string_view help = {}) {
    refusal_ = make_refusal(kind, where_, std::move(message), std::string(help));
  }
  void offer(Span span, std::string text, bool is_safe) {
    refusal_.finding.diagnostic.fix = Fix{is_safe, {{span, std::move(text)}}};
  }

  void bad_passing() {
    const bool is_one = signature_.parameter(fault_.place.index).passing() ==
                        syntax::python::Passing::PositionalOnly;
    say(Refusal::Kind::Hint,
        fmt::format("PyTorch cannot infer a schema, since {} {}", subject(),
                    is_one ? "is positional-only" : "takes any number of arguments"),
        is_one ? "remove the `/`" : "name each parameter, or take a list");
  }

  void no_hint() {
    say(Refusal::Kind::Hint,
        fmt::format("PyTorch cannot infer a schema, since {} has no type hint", subject()),
        is_result() ? "write `-> None` if the function returns nothing" : "");
    if (is_result()) return;
    const torch::Default& value = parameter().default_value;
    const bool is_number = value.kind == torch::Default::Kind::Number && value.text != "None";
    if (!is_number) return;
    const std::string_view type = is_one_of(value.text, {"True", "False"})               ? "bool"
                                  : value.text.find_first_of(".en") == std::string::npos ? "int"
                                                                                         : "float";
    offer({where_.span.end, where_.span.end}, fmt::format(": {}", type), false);
  }

  void bad_hint() {
    const Syntax hint = signature_.syntax(fault_.place);
    const auto undefined =
        std::ranges::find(signature_.undefined_names, hint, &std::pair<Syntax, std::string>::first);
    const std::string message = fmt::format("{} cannot infer a schema from {}, the hint of {}",
                                            pytorch(), quote(hint.text()), subject());
    if (is_of_old_releases()) {
      say(Refusal::Kind::Hint, message,
          "before 2.7, use `List` and `Sequence` from `typing`, and neither quoted hints nor `from "
          "__future__ import annotations`");
    } else if (undefined != signature_.undefined_names.end()) {
      say(Refusal::Kind::Hint, message,
          fmt::format("the hint is a string, and {} is not a global of the module when it is read",
                      quote(undefined->second)));
    } else if (!replace_tuple(hint, message)) {
      say(Refusal::Kind::Hint, message, is_result() ? result_hints_help : parameter_hints_help);
    }
  }

  bool replace_tuple(Syntax hint, const std::string& message) {
    const Syntax tuple = uniform_tuple(hint);
    const torch::Hint list = with_list(is_result() ? signature_.hinted.result : parameter().hint);
    const auto verdict =
        (is_result() ? torch::result_types : torch::parameter_type)(list, releases_.newest);
    if (!tuple || verdict.kind != torch::HintVerdict::Kind::Accepted) return false;
    const std::string_view item =
        (tuple.index().is(Kind::Tuple) ? tuple.index()[0] : tuple.index()).text();
    const std::string_view best = is_result() ? "List" : "Sequence";
    say(Refusal::Kind::Hint, message,
        fmt::format("use {} in place of the tuple", quote(fmt::format("{}[{}]", best, item))));
    const auto is_imported = [&](std::string_view name) {
      return last_name(external_name(signature_.function->scope->visible(name))) == name;
    };
    const bool has_builtin_list = releases_.oldest >= TorchVersion{2, 7};
    const std::string_view name = is_imported(best)     ? best
                                  : is_imported("List") ? "List"
                                  : has_builtin_list    ? "list"
                                                        : "";
    if (!name.empty() && tuple.text().find('#') == std::string_view::npos) {
      offer(tuple.span(), fmt::format("{}[{}]", name, item), !is_result());
    }
    return true;
  }

  void bad_default() {
    say(Refusal::Kind::Hint,
        fmt::format("{} cannot put {}, the default of {}, in a schema", pytorch(),
                    quote(signature_.syntax(fault_.place).text()), subject()),
        "make the hint `Optional`, with `None` as the default");
  }

  void mutated_string() {
    const MutatedArguments::Name& name = signature_.mutated.names.front();
    where_ = name.where;
    if (name.text == "unknown") {
      return say(Refusal::Kind::MutatesArgs,
                 fmt::format("{} does not take `\"unknown\"` for `mutates_args`", pytorch()),
                 "list the parameters that the function writes");
    }
    say(Refusal::Kind::MutatesArgs,
        fmt::format("`mutates_args` is the string {}, not a collection of names", quote(name.text)),
        "a tuple of one name needs a comma");
    const Module& module = signature_.function->module();
    const bool is_parameter = std::ranges::count(signature_.hinted.parameters, name.text,
                                                 &torch::HintedParameter::name) > 0;
    if (!is_parameter || where_ != signature_.mutated.where || where_.file != module.file()) return;
    const std::string_view text = module.tree().text();
    const bool has_parentheses = text.substr(0, where_.span.begin).ends_with('(') &&
                                 text.substr(where_.span.end).starts_with(')');
    offer(where_.span,
          fmt::format(fmt::runtime(has_parentheses ? "{}," : "({},)"), where_.span.in(text)), true);
  }

  void mutated_absent() {
    const std::string& name = mutated_name();
    support::Suggester suggester(name);
    std::optional<std::string_view> part;
    for (const torch::HintedParameter& one : signature_.hinted.parameters) {
      const bool is_named = std::ranges::count(signature_.hinted.mutated, one.name) > 0;
      if (is_named || !torch::nearest_type(one.hint).starts_with("Tensor")) continue;
      suggester.consider(one.name);
      if (one.name.size() > 1 && (name.starts_with(one.name) || one.name.starts_with(name)))
        part = one.name;
    }
    const std::optional<std::string_view> nearest = suggester.best() ? suggester.best() : part;
    say(Refusal::Kind::MutatesArgs,
        fmt::format("`mutates_args` names {}, which is not a parameter of {}", quote(name),
                    quote(signature_.function->node.name().text())),
        nearest ? fmt::format("did you mean {}?", quote(*nearest)) : "");
  }

  const Signature& signature_;
  const torch::HintFault& fault_;
  TorchRange releases_;
  Location where_;
  Refusal refusal_;
};

}  // namespace

Refusal make_refusal(Refusal::Kind kind, Location where, std::string message, std::string help) {
  Refusal refusal{kind, {where.file, {.span = where.span, .message = std::move(message)}}};
  if (!help.empty())
    refusal.finding.diagnostic.notes.push_back({Note::Kind::Help, std::move(help)});
  return refusal;
}

Refusal explain_fault(const Signature& signature, const torch::HintFault& fault,
                      TorchRange releases) {
  return FaultWording(signature, fault, releases).explain();
}

std::string explain_unknown(const Signature& signature, torch::HintPlace place) {
  const bool is_default = place.part == torch::HintPlace::Part::Default;
  return fmt::format("the {} {} is not known",
                     is_default ? "value of the default" : "schema type of the hint",
                     quote(signature.syntax(place).text()));
}

}  // namespace schemacheck::registration::python::evaluator
