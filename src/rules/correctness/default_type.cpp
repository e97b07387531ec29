#include <algorithm>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "grammar/constants.hpp"
#include "rules/number.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule default_type_rule{
    .code = "default-type",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "A default that is not a value of the argument's type",
    .harm =
        "PyTorch stores a default as written, without checking or converting it. In a call "
        "that leaves the argument out, the kernel gets a value of the wrong type.",
    .bad = "lab::norm(Tensor x, Tensor weight=None) -> Tensor",
    .good = "lab::norm(Tensor x, Tensor? weight=None) -> Tensor",
    .limits =
        "An integer is fine for a `float` or a `Scalar`. A `ScalarType`, `Layout`, `MemoryFormat` "
        "or `QScheme` must be one of its own constants, or a number in the newest release's range. "
        "`x: Tensor = None` in a type hint works, and is a note.",
    .yields_to = "misread-number",
};

namespace {

// Recursion is bounded by the parser's depth limit.
bool can_hold(Type type, ValueKind value) {
  switch (type.fake_kind()) {
    case TypeKind::Optional:
      return value == ValueKind::None || can_hold(type.elements().front(), value);
    case TypeKind::Union: {
      const Range<Type> members = type.elements();
      return std::any_of(members.begin(), members.end(),
                         [&](Type member) { return can_hold(member, value); });
    }
    case TypeKind::Any:
    case TypeKind::Variable:
    case TypeKind::Opaque: return true;
    case TypeKind::None: return value == ValueKind::None;
    case TypeKind::Bool:
    case TypeKind::SymBool: return value == ValueKind::Bool;
    case TypeKind::Int:
    case TypeKind::QScheme: return value == ValueKind::Int;
    case TypeKind::Float: return value == ValueKind::Int || value == ValueKind::Float;
    case TypeKind::Complex:
      return value == ValueKind::Int || value == ValueKind::Float || value == ValueKind::Complex;
    case TypeKind::Scalar: return value != ValueKind::None && value != ValueKind::String;
    case TypeKind::Str: return value == ValueKind::String;
    case TypeKind::Device: return value == ValueKind::Device;
    case TypeKind::List: return value == ValueKind::List;
    default: return false;
  }
}

void suggest_default(Report& report, Argument argument, Value value) {
  const Type declared = unwrap(argument.type(), TypeKind::Optional);
  const TypeKind kind = declared.fake_kind();
  const auto replace_with = [&](const std::string& text) {
    report.help(fmt::format("write `{}`", text)).fix(value.span(), text);
  };
  const std::optional<std::int64_t> whole = as_whole(value.number());

  if (value.kind() == ValueKind::None) {
    // A guess, because the kernel's signature has to change too.
    report.help("add `?` to make the argument optional").guess(end_of(declared.span()), "?");
  } else if (kind == TypeKind::Bool && (value.spelling() == "0" || value.spelling() == "1")) {
    replace_with(value.spelling() == "1" ? "True" : "False");
  } else if (kind == TypeKind::Int && value.kind() == ValueKind::Float && whole) {
    replace_with(fmt::to_string(*whole));
  } else if (kind == TypeKind::List) {
    report.note("PyTorch repeats a single default only for a list that is not optional")
        .help("remove the `?`, or make the default `None`");
  } else if (kind == TypeKind::Device) {
    report.note("PyTorch turns the string into a device only for a `Device` that is not optional")
        .help("remove the `?`, or make the default `None`");
  } else {
    report.help("change the default or the type");
  }
}

struct Enumeration {
  TypeKind kind;
  std::string_view name;
  std::int64_t size;
};

constexpr Enumeration enumerations[] = {
    {TypeKind::ScalarType, "ScalarType", grammar::dtype_constants.back().value + 1},
    {TypeKind::Layout, "Layout", 8},
    {TypeKind::MemoryFormat, "MemoryFormat", 4},
    {TypeKind::QScheme, "QScheme", 5},
};

/// What a named constant is a value of.
std::string_view enumeration_of(std::string_view constant) {
  if (constant == "Mean") return "reduction";
  if (constant == "strided") return "Layout";
  return constant == "contiguous_format" ? "MemoryFormat" : "ScalarType";
}

void check_enumerator(const Enumeration& wanted, Value value, Reporter& reporter) {
  if (value.kind() != ValueKind::Int) return;
  const std::string_view spelling = value.spelling();
  const bool is_named = support::is_word_start(spelling.front());
  if (is_named ? enumeration_of(spelling) == wanted.name
               : value.integer() >= 0 && value.integer() < wanted.size) {
    return;
  }
  reporter
      .report(value.span(),
              fmt::format("the default {} is not a `{}`", support::quote(spelling), wanted.name))
      .about(value.span())
      .note(is_named ? fmt::format("it names a {}, and PyTorch passes its number, {}",
                                   enumeration_of(spelling), value.integer())
                     : fmt::format("its values are 0 to {}", wanted.size - 1));
}

void check_enumerators(Argument argument, Value value, Reporter& reporter) {
  const auto* wanted =
      std::ranges::find(enumerations, base_type(argument.type()).kind(), &Enumeration::kind);
  if (wanted == std::end(enumerations)) return;
  check_enumerator(*wanted, value, reporter);
  for (const Value element : value.elements()) {
    check_enumerator(*wanted, element, reporter);
    if (element.span() == value.span()) break;  // one value, repeated
  }
}

}  // namespace

void check_default_type(const Subject& subject, Reporter& reporter) {
  for (std::size_t i = subject.first_default; i < subject.arguments.size(); ++i) {
    const Argument argument = subject.arguments[i];
    const std::optional<Value> value = argument.default_value();
    if (!value || (value->spelling() == "None" && !subject.evidence.knows_defaults())) continue;
    if (can_hold(argument.type(), value->kind())) {
      check_enumerators(argument, *value, reporter);
      continue;
    }
    // A parameter's line, unlike a schema's, does not show the operator.
    const bool is_hinted = subject.evidence.wording() == Evidence::Wording::Hints;
    Report report = reporter.report(
        value->span(),
        fmt::format("the default {} of {}{} is not of type {}", support::quote(value->spelling()),
                    support::quote(argument.name()),
                    is_hinted ? " in " + support::quote(subject.schema.name()) : "",
                    support::quote(torch_string(argument.type()))));
    report.about(value->span());
    if (is_hinted) {
      if (argument.type().kind() == TypeKind::Tensor)
        report.harmless("a Python kernel gets `None`");
      report.help(value->kind() == ValueKind::None ? "make the hint `Optional[...]`"
                                                   : "change the default or the hint");
    } else {
      suggest_default(report, argument, *value);
    }
  }
}

}  // namespace schemacheck::detail::rules
