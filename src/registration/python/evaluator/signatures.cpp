#include "registration/python/evaluator/signatures.hpp"

#include <algorithm>
#include <numbers>

#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "registration/python/opaque_types.hpp"
#include "torch/hints_types.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

using torch::Hint;
using HintPart = torch::HintPlace::Part;

constexpr std::size_t max_wrappers = 16;
constexpr std::size_t max_quoted_hint_bytes = 1024;
/// From this release on, no quoted hint is read among PyTorch's own names.
constexpr TorchVersion module_names_in_hints{2, 7};

torch::HintedParameter::Passing passing_of(Syntax parameter) {
  using Own = syntax::python::Passing;
  using enum torch::HintedParameter::Passing;
  if (parameter.passing() == Own::Positional) return Positional;
  return parameter.passing() == Own::KeywordOnly ? KeywordOnly : Other;
}

bool quotes_all_hints(const Module& module) {
  return std::ranges::any_of(module.globals().find("annotations"), [](const Assignment& one) {
    return one.statement.is(Kind::ImportFrom) && one.statement.path().text() == "__future__";
  });
}

/// Whether all globals of the module are known. A snippet with no import may assume names from
/// elsewhere.
bool shows_all_globals(const Module& module) {
  const auto is_import = [](const Assignment& one) { return one.form == Assignment::Form::Import; };
  return module.tree().unread().empty() && module.globals().star_imports().empty() &&
         std::ranges::any_of(module.globals().assignments(), is_import) &&
         !contains(module.tree().text(), "globals()");
}

/// Adds the variables that a hint reads. False if it is more than names, subscripts and literals.
bool collect_hint_names(Syntax hint, std::vector<std::string_view>& names) {
  if (hint.is(Kind::Name)) names.push_back(hint.text());
  if (hint.is(Kind::Attribute)) return collect_hint_names(hint.value(), names);
  if (hint.is(Kind::Lambda) || hint.is(Kind::Comprehension) || hint.is(Kind::Walrus) ||
      hint.is(Kind::Call) || hint.is(Kind::Error)) {
    return false;
  }
  return std::ranges::all_of(hint.children(),
                             [&](Syntax part) { return collect_hint_names(part, names); });
}

Variables& globals_around(Variables& scope) {
  Variables* outer = &scope;
  while (outer->parent != nullptr) outer = outer->parent;
  return *outer;
}

}  // namespace

void Signature::set_mutated(MutatedArguments arguments) {
  hinted.is_mutated_a_string = arguments.is_string;
  for (const MutatedArguments::Name& name : arguments.names) hinted.mutated.push_back(name.text);
  mutated = std::move(arguments);
}

Syntax Signature::syntax(torch::HintPlace place) const {
  switch (place.part) {
    case HintPart::Name: return parameter(place.index).name();
    case HintPart::Hint: return parameter(place.index).hint();
    case HintPart::Default: return parameter(place.index).default_value();
    case HintPart::Result: return function->node.hint();
    default: return {};
  }
}

Location Signature::locate(torch::HintPlace place) const {
  if (place.part == HintPart::MutatedName) return mutated.names[place.index].where;
  if (place.part == HintPart::Mutated) return mutated.where;
  if (place.part == HintPart::Tags) return tags_where;
  Syntax node = syntax(place);
  if (!node && place.part == HintPart::Hint) node = parameter(place.index).name();
  if (!node) node = function->node.is(Kind::Def) ? function->node.name() : function->node;
  return function->module().locate(node);
}

MappedText Signature::schema(const std::vector<torch::SchemaPiece>& pieces) const {
  const FileId file = function->module().file();
  MappedText text(file);
  const std::uint32_t opening = function->node.parameter_list().span().begin;
  Span span{opening, opening};
  for (const torch::SchemaPiece& piece : pieces) {
    span = piece.source.part == HintPart::Punctuation ? Span{span.end, span.end}
                                                      : locate(piece.source).span;
    text.append_decoded(piece.text, span, support::Quoting::ReadOnly);
  }
  return text;
}

std::optional<Signature> SignatureReader::read(Value function) {
  Signature signature;
  for (std::size_t count = 0; function != nullptr; ++count) {
    const Closure* const closure = as<Closure>(heap_.alternatives(function).front());
    if (closure == nullptr || count == max_wrappers) return std::nullopt;
    if (closure->has_edited_hints || closure->is_disguised) signature.is_certain = false;
    signature.function = closure;
    function = closure->wrapped;
  }
  if (signature.function == nullptr) return std::nullopt;
  for (const Syntax parameter : signature.function->node.parameters()) {
    const Value default_value = signature.function->defaults[signature.hinted.parameters.size()];
    Hint hint = read_annotation(parameter.hint(), signature);
    signature.hinted.parameters.push_back({parameter.name().text(), passing_of(parameter),
                                           std::move(hint), read_default(default_value)});
  }
  signature.hinted.result = read_annotation(signature.syntax({HintPart::Result}), signature);
  return signature;
}

Hint SignatureReader::read_annotation(Syntax annotation, Signature& signature) {
  if (!annotation) return {};
  annotation_ = annotation;
  if (quotes_all_hints(signature.function->module())) return read_quoted(annotation, signature);
  return read_hint(interpreter_.expressions.evaluate_in(*signature.function->scope, annotation),
                   signature);
}

Hint SignatureReader::read_hint(Value value, Signature& signature) {
  const Budget::Descent descent(heap_.budget);
  if (!descent) return {Hint::Kind::Unknown};
  const std::vector<Value> alternatives = heap_.alternatives(value);
  if (alternatives.size() > 1) {
    // Projects choose between hints to support older releases, so any that PyTorch accepts will do.
    for (const Value alternative : alternatives) {
      Hint hint = read_hint(alternative, signature);
      if (parameter_type(hint, torch_.newest).kind == torch::HintVerdict::Kind::Accepted)
        return hint;
    }
    return {Hint::Kind::Unknown};
  }
  value = alternatives.front();
  if (is<None>(value)) return {Hint::Kind::Named, "None"};
  if (const auto text = whole_text(value)) return read_string(*text, signature);
  if (const auto* generic = as<Generic>(value)) {
    if (contains(generic->origin, "(")) return {Hint::Kind::Unknown};
    const bool is_lone_member = generic->origin == "typing.Union" && generic->arguments.size() == 1;
    if (is_lone_member && !is<None, Text>(heap_.force(generic->arguments.front()))) {
      return read_hint(generic->arguments.front(), signature);
    }
    Hint hint{Hint::Kind::Subscript, generic->origin};
    for (const Value argument : generic->arguments)
      hint.arguments.push_back(read_hint(argument, signature));
    return hint;
  }
  if (const std::string_view name = external_name(value); !name.empty()) {
    const bool is_result =
        contains(name, "(") && !is_one_of(name, {"typing.NewType()", "typing.TypeVar()"});
    return {is_result ? Hint::Kind::Unknown : Hint::Kind::Named, std::string(name)};
  }
  if (is<Class>(value)) return {may_be_opaque(value) ? Hint::Kind::Opaque : Hint::Kind::Other};
  return {is<Unknown, Text, Method>(value) ? Hint::Kind::Unknown : Hint::Kind::Other};
}

Hint SignatureReader::read_string(std::string_view text, Signature& signature) {
  if (text.size() > max_quoted_hint_bytes || !heap_.budget.spend(text.size()))
    return {Hint::Kind::Unknown};
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  const Syntax root = strings_.emplace_back(text).root();
  if (root.size() != 1 || !root[0].is(Kind::Expression)) return {Hint::Kind::Other};
  return read_quoted(root[0].value(), signature);
}

Hint SignatureReader::read_quoted(Syntax expression, Signature& signature) {
  std::vector<std::string_view> names;
  if (!collect_hint_names(expression, names)) return {Hint::Kind::Unknown};
  Variables& globals = globals_around(*signature.function->scope);
  Variables& own = *heap_.make_variables({globals.module});
  bool is_in_module = true;
  bool is_in_torch = torch_.oldest < module_names_in_hints;
  for (const std::string_view name : names) {
    if (is_builtin(name)) continue;
    if (globals.own(name) == nullptr &&
        heap_.budget.spend(globals.module->tree().text().size() / max_quoted_hint_bytes) &&
        shows_all_globals(*globals.module)) {
      is_in_module = false;
      signature.undefined_names.emplace_back(annotation_, name);
    }
    const std::string_view full = torch::names_for_quoted_hints(name);
    is_in_torch = is_in_torch && !full.empty();
    if (is_in_torch) own.values.add(name) = heap_.make(External{std::string(full)}, {});
  }
  const auto read_in = [&](Variables& scope, bool is_there) {
    return is_there ? read_hint(interpreter_.expressions.evaluate_in(scope, expression), signature)
                    : Hint{Hint::Kind::Other};
  };
  return {Hint::Kind::Quoted, {}, {read_in(globals, is_in_module), read_in(own, is_in_torch)}};
}

bool SignatureReader::may_be_opaque(Value type) {
  const Budget::Descent descent(heap_.budget);
  const auto may_be_registered = [&](Value base) {
    base = heap_.force(base);
    const std::string_view name =
        is<Generic>(base) ? as<Generic>(base)->origin : external_name(base);
    if (is<Class>(base)) return may_be_opaque(base);
    return !name.starts_with("typing.") && !name.starts_with("builtins.") &&
           !name.starts_with("torch.nn.");
  };
  if (!descent || std::ranges::any_of(as<Class>(type)->bases, may_be_registered)) return true;
  if (!has_opaque_classes_) has_opaque_classes_ = registers_opaque_types(modules_.snapshot());
  return *has_opaque_classes_;
}

torch::Default SignatureReader::read_default(Value value) {
  using Form = torch::Default::Kind;
  if (value == nullptr) return {};
  value = heap_.force(value);
  if (is<None, bool, std::int64_t, double>(value))
    return {Form::Number, text_of(value).mapped.text()};
  if (const auto* made = as<Unknown>(value); made != nullptr && made->maker == "torch.device") {
    value = heap_.force(made->argument);
  }
  if (const auto text = whole_text(value)) return {Form::String, std::string(*text)};
  const std::string_view name = external_name(value);
  if (is_one_of(name, {"math.inf", "torch.inf"})) return {Form::Number, "inf"};
  if (is_one_of(name, {"math.pi", "torch.pi"})) return {Form::Number, float_text(std::numbers::pi)};
  if (name.starts_with("torch.")) {
    const auto dtype = torch::dtype_name(name.substr(name.find('.') + 1));
    if (dtype && !contains(*dtype, ".")) return {Form::Dtype, std::string(*dtype)};
  }
  return {is<Items, Dict, Exotic, Closure, Class>(value) ? Form::Other : Form::Unknown};
}

}  // namespace schemacheck::registration::python::evaluator
