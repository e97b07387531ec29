#include <schemacheck/format.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include <fmt/format.h>

#include "support/utf8.hpp"

namespace schemacheck {
namespace {

constexpr std::string_view printed_name(TypeKind kind) {
  switch (kind) {
    case TypeKind::AnyEnum: return "AnyEnumType";
    case TypeKind::Tensor: return "Tensor";
    case TypeKind::Storage: return "Storage";
    case TypeKind::Dict: return "Dict";
    case TypeKind::Float: return "float";
    case TypeKind::Complex: return "complex";
    case TypeKind::Future: return "Future";
    case TypeKind::Await: return "Await";
    case TypeKind::RRef: return "RRef";
    case TypeKind::Scalar: return "Scalar";
    case TypeKind::Int: return "int";
    case TypeKind::None: return "NoneType";
    case TypeKind::Str: return "str";
    case TypeKind::Generator: return "Generator";
    case TypeKind::Quantizer: return "Quantizer";
    case TypeKind::Bool: return "bool";
    case TypeKind::Device: return "Device";
    case TypeKind::Stream: return "Stream";
    case TypeKind::Opaque: return "PyObject";
    case TypeKind::Capsule: return "Capsule";
    case TypeKind::QScheme: return "QScheme";
    case TypeKind::Layout: return "Layout";
    case TypeKind::ScalarType: return "ScalarType";
    case TypeKind::Any: return "Any";
    case TypeKind::AnyClass: return "AnyClassType";
    case TypeKind::SymInt: return "SymInt";
    case TypeKind::SymBool: return "SymBool";
    case TypeKind::MemoryFormat: return "MemoryFormat";
    default: return "";
  }
}

template <typename Item, typename Print>
void print_joined(std::string& out, Range<Item> items, Print print) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i != 0) out += ", ";
    print(out, items[i]);
  }
}

void print_type(std::string& out, Type type);

bool is_numeric(Type type) {
  return type.kind() == TypeKind::Int || type.kind() == TypeKind::Float ||
         type.kind() == TypeKind::Complex;
}

/// PyTorch misplaces the commas when it folds the three numeric members into `Scalar`.
void print_union(std::string& out, Range<Type> members) {
  const bool has_scalar = std::ranges::count_if(members, is_numeric) == 3;
  bool wrote_comma = false;
  out += "Union(";
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (has_scalar && is_numeric(members[i])) continue;
    if (i != 0) out += ", ";
    wrote_comma = i != 0;
    print_type(out, members[i]);
  }
  if (has_scalar) out += wrote_comma ? ", Scalar" : "Scalar";
  out += ')';
}

void print_type(std::string& out, Type type) {
  const Range<Type> elements = type.elements();
  switch (type.kind()) {
    case TypeKind::Variable:
    case TypeKind::Class: out += type.name(); return;
    case TypeKind::Union: print_union(out, elements); return;
    case TypeKind::List:
    case TypeKind::Optional:
      print_type(out, elements[0]);
      out += type.kind() == TypeKind::List ? "[]" : "?";
      return;
    default:
      out += printed_name(type.kind());
      if (elements.empty() && type.kind() != TypeKind::Tuple) return;
      out += '(';
      print_joined(out, elements, print_type);
      out += ')';
  }
}

/// PyTorch prints in hash order, which is most often the reverse of the written order.
void print_sets(std::string& out, Range<AliasSet> sets) {
  for (std::size_t i = sets.size(); i > 0; --i) {
    out += sets[i - 1].name();
    if (i > 1) out += '|';
  }
}

bool same_names(Range<AliasSet> left, Range<AliasSet> right) {
  if (left.size() != right.size()) return false;
  if (left.size() == 1) return left[0].name() == right[0].name();
  const auto sorted_names = [](Range<AliasSet> sets) {
    std::vector<std::string_view> names;
    std::ranges::transform(sets, std::back_inserter(names), &AliasSet::name);
    std::ranges::sort(names);
    return names;
  };
  return sorted_names(left) == sorted_names(right);
}

void print_alias(std::string& out, Alias alias) {
  out += '(';
  print_sets(out, alias.before());
  if (alias.is_write()) out += '!';
  if (!same_names(alias.before(), alias.after())) {
    out += " -> ";
    print_sets(out, alias.after());
  }
  out += ')';
}

void print_integer(std::string& out, std::int64_t integer) {
  const fmt::format_int digits(integer);
  out.append(digits.data(), digits.size());
}

void print_double(std::string& out, double number) {
  constexpr double two_to_the_63 = 0x1p63;
  if (number == std::trunc(number) && number >= -two_to_the_63 && number < two_to_the_63) {
    print_integer(out, static_cast<std::int64_t>(number));
    out += '.';
  } else {
    out += fmt::format("{:.17g}", number);
  }
}

/// PyTorch garbles bytes above 0x7F. Here UTF-8 stays as it is, and other bytes become escapes.
void print_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view escaped = "\\'\"\a\b\f\n\r\t\v";
  constexpr std::string_view letters = "\\'\"abfnrtv";
  out += '"';
  while (!text.empty()) {
    const support::CodePoint character = support::decode_utf8(text);
    if (const std::size_t index = escaped.find(text[0]); index != std::string_view::npos) {
      out += {'\\', letters[index]};
    } else if (!character.is_valid || character.value < ' ' || character.value == 0x7F) {
      out += fmt::format("\\{:03o}", static_cast<unsigned>(character.value));
    } else {
      out += text.substr(0, character.length);
    }
    text.remove_prefix(character.length);
  }
  out += '"';
}

void print_value(std::string& out, Value value) {
  switch (value.kind()) {
    case ValueKind::None: out += "None"; break;
    case ValueKind::Bool: out += value.integer() != 0 ? "True" : "False"; break;
    case ValueKind::Int: print_integer(out, value.integer()); break;
    case ValueKind::Float: print_double(out, value.number()); break;
    case ValueKind::Complex:
      out += value.number() < 0 ? "0.-" : "0.+";
      print_double(out, std::abs(value.number()));
      out += 'j';
      break;
    case ValueKind::String: out += value.string(); break;
    case ValueKind::Device:
      out += value.string();
      if (value.integer() != -1) out += fmt::format(":{}", value.integer());
      break;
    case ValueKind::List:
      out += '[';
      print_joined(out, value.elements(), print_value);
      out += ']';
      break;
  }
}

bool prints_as_one_integer(Type type, Range<Value> values) {
  return values.size() > 1 && type.elements()[0].kind() == TypeKind::Int &&
         std::ranges::all_of(values, [&](Value value) { return value == values[0]; });
}

void print_argument(std::string& out, Argument argument) {
  const bool is_optional = argument.type().kind() == TypeKind::Optional;
  const Type type = is_optional ? argument.type().elements()[0] : argument.type();
  const std::optional<Alias> alias = argument.alias();
  if (type.kind() == TypeKind::List) {
    print_type(out, type.elements()[0]);
    if (alias && alias->element()) print_alias(out, *alias->element());
    out += '[';
    if (const auto size = argument.list_size()) print_integer(out, *size);
    out += ']';
  } else {
    print_type(out, type);
  }
  if (alias && !alias->before().empty()) print_alias(out, *alias);
  if (is_optional) out += '?';
  if (!argument.name().empty()) (out += ' ') += argument.name();

  const std::optional<Value> value = argument.default_value();
  if (!value) return;
  out += '=';
  if (type.kind() == TypeKind::Str && value->kind() == ValueKind::String) {
    print_quoted(out, value->string());
  } else {
    print_value(out,
                prints_as_one_integer(type, value->elements()) ? value->elements()[0] : *value);
  }
}

void print_returns(std::string& out, const Schema& schema) {
  const std::size_t begin = out.size();
  print_joined(out, schema.returns(), print_argument);
  if (schema.is_varret()) out += schema.returns().empty() ? "..." : ", ...";
  const std::size_t count = schema.returns().size() + (schema.is_varret() ? 1 : 0);
  if (count != 1 || out[begin] == '(') out.insert(begin, 1, '(') += ')';
}

}  // namespace

std::string torch_string(const Schema& schema) {
  std::string out;
  out.reserve(schema.text().size() + 16);
  out += schema.name();
  if (!schema.overload().empty()) (out += '.') += schema.overload();
  out += '(';
  bool wrote_star = false;
  print_joined(out, schema.arguments(), [&](std::string& text, Argument argument) {
    if (argument.is_kwarg_only() && !std::exchange(wrote_star, true)) text += "*, ";
    print_argument(text, argument);
  });
  if (schema.is_vararg()) out += schema.arguments().empty() ? "..." : ", ...";
  out += ") -> ";
  print_returns(out, schema);
  return out;
}

std::string torch_string(Type type) {
  std::string out;
  print_type(out, type);
  return out;
}

std::string torch_string(Argument argument) {
  std::string out;
  print_argument(out, argument);
  return out;
}

}  // namespace schemacheck
