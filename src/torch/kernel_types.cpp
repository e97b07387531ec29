#include "torch/kernel_types.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace schemacheck::torch {
namespace {

using Status = KernelType::Status;

constexpr unsigned deepest_kernel_type = 8;

struct CppName {
  std::string_view name;
  TypeKind kind;
  std::string_view in_schema{};
};

constexpr auto plain_cpp_types = std::to_array<CppName>({
    {"Tensor", TypeKind::Tensor, "Tensor"},
    {"int64_t", TypeKind::Int, "int"},
    {"int8_t", TypeKind::Int},
    {"DeviceIndex", TypeKind::Int},
    {"double", TypeKind::Float, "float"},
    {"bool", TypeKind::Bool, "bool"},
    {"Scalar", TypeKind::Scalar, "Scalar"},
    {"SymInt", TypeKind::SymInt, "SymInt"},
    {"SymBool", TypeKind::SymBool, "SymBool"},
    {"ScalarType", TypeKind::ScalarType, "ScalarType"},
    {"Dtype", TypeKind::ScalarType},
    {"Layout", TypeKind::Layout, "Layout"},
    {"MemoryFormat", TypeKind::MemoryFormat, "MemoryFormat"},
    {"Device", TypeKind::Device, "Device"},
    {"Storage", TypeKind::Storage, "Storage"},
    {"Stream", TypeKind::Stream, "Stream"},
    {"QScheme", TypeKind::QScheme, "QScheme"},
    {"Generator", TypeKind::Generator, "Generator"},
    {"string", TypeKind::Str, "str"},
    {"string_view", TypeKind::Str},
    {"complex<double>", TypeKind::Complex, "complex"},
    {"IValue", TypeKind::Any, "Any"},
    {"void", TypeKind::Tuple},
});

constexpr auto cpp_templates = std::to_array<CppName>({
    {"optional", TypeKind::Optional},
    {"vector", TypeKind::List},
    {"ArrayRef", TypeKind::List},
    {"HeaderOnlyArrayRef", TypeKind::List},
    {"List", TypeKind::List},
    {"IListRef", TypeKind::List},
    {"array", TypeKind::List},
    {"OptionalArrayRef", TypeKind::List},  // inside an optional
    {"Dict", TypeKind::Dict},
    {"tuple", TypeKind::Tuple},
});

constexpr auto cpp_aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"IntArrayRef", "ArrayRef<int64_t>"},
    {"IntHeaderOnlyArrayRef", "HeaderOnlyArrayRef<int64_t>"},
    {"SymIntArrayRef", "ArrayRef<SymInt>"},
    {"TensorList", "ArrayRef<Tensor>"},
    {"autograd::tensor_list", "vector<Tensor>"},
    {"autograd::variable_list", "vector<Tensor>"},
    {"autograd::Variable", "Tensor"},
    {"ITensorListRef", "IListRef<Tensor>"},
    {"OptionalIntArrayRef", "OptionalArrayRef<int64_t>"},
    {"OptionalSymIntArrayRef", "OptionalArrayRef<SymInt>"},
});

constexpr auto refused_integers = std::to_array<std::string_view>(
    {"int", "size_t", "int16_t", "int32_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t"});

std::string_view without_library_namespaces(std::string_view spelling) {
  while (spelling.starts_with(' ')) spelling.remove_prefix(1);
  if (spelling.starts_with("const ")) spelling.remove_prefix(std::string_view("const ").size());
  if (spelling.ends_with('&')) spelling.remove_suffix(1);
  const bool is_global = spelling.starts_with("::");
  std::string_view rest = spelling.substr(is_global ? 2 : 0);
  for (const std::string_view space :
       {"std::", "at::", "c10::", "torch::", "stable::", "headeronly::"}) {
    if (rest.starts_with(space)) spelling = rest = rest.substr(space.size());
  }
  return spelling;
}

const CppName* find_cpp_name(std::span<const CppName> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &CppName::name);
  return found == table.end() ? nullptr : &*found;
}

KernelType optional_of(KernelType element) {
  if (element.is(TypeKind::Optional)) return element;
  const bool is_symbolic = element.is(TypeKind::SymInt);
  return {Status::Known, TypeKind::Optional, {std::move(element)}, is_symbolic};
}

KernelType read_kernel_type(std::string_view spelling, unsigned depth);

/// `arguments` is what stands between the angle brackets.
KernelType read_template(const CppName& name, std::string_view arguments, unsigned depth) {
  KernelType type{.status = Status::Known, .kind = name.kind, .name = name.name};
  int nesting = 0;
  for (std::size_t start = 0, i = 0; !arguments.empty() && i <= arguments.size(); ++i) {
    const char c = i < arguments.size() ? arguments[i] : ',';
    nesting += int{c == '<' || c == '('} - int{c == '>' || c == ')'};
    if (nesting != 0 || c != ',') continue;
    type.elements.push_back(read_kernel_type(arguments.substr(start, i - start), depth + 1));
    start = i + 1;
  }
  if (nesting != 0 || arguments.find("...") != std::string_view::npos) return {};
  if (type.kind == TypeKind::Tuple) return type;
  type.elements.resize(type.kind == TypeKind::Dict ? 2 : 1);
  if (type.kind == TypeKind::Optional) return optional_of(std::move(type.elements[0]));
  const bool is_symbolic = name.name.ends_with("ArrayRef") && type.elements[0].is(TypeKind::SymInt);
  if (name.name == "OptionalArrayRef") type = optional_of(std::move(type));
  type.is_symbolic = is_symbolic;
  return type;
}

KernelType read_kernel_type(std::string_view spelling, unsigned depth) {
  if (depth > deepest_kernel_type) return {};
  spelling = without_library_namespaces(spelling);
  for (const auto& [alias, target] : cpp_aliases) {
    if (spelling == alias) spelling = target;
  }
  if (spelling == "float") return {Status::Refused, TypeKind::Float};
  if (std::ranges::count(refused_integers, spelling) > 0) return {Status::Refused, TypeKind::Int};
  if (const CppName* name = find_cpp_name(plain_cpp_types, spelling)) {
    const KernelType type{Status::Known, name->kind, {}, name->kind == TypeKind::SymInt, {},
                          name->name};
    return name->kind == TypeKind::Generator ? optional_of(type) : type;
  }
  const std::size_t open = spelling.find('<');
  if (open == std::string_view::npos || !spelling.ends_with('>')) return {};
  const std::string_view arguments = spelling.substr(open + 1, spelling.size() - open - 2);
  if (spelling.starts_with("intrusive_ptr<")) return {.pointee = std::string(arguments)};
  const CppName* name = find_cpp_name(cpp_templates, spelling.substr(0, open));
  return name != nullptr ? read_template(*name, arguments, depth) : KernelType{};
}

template <typename Test>
bool all_elements(const KernelType& kernel, Type schema, Test test) {
  const Range<Type> elements = schema.elements();
  if (kernel.elements.size() != elements.size()) return false;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!test(kernel.elements[i], elements[i])) return false;
  }
  return true;
}

/// The stable ABI passes these as a whole number.
bool is_whole_number(TypeKind kind) {
  return kind == TypeKind::Int || kind == TypeKind::SymInt || kind == TypeKind::Bool ||
         kind == TypeKind::ScalarType || kind == TypeKind::Layout || kind == TypeKind::MemoryFormat;
}

bool is_in_stable_table(TypeKind kind) {
  return is_whole_number(kind) || kind == TypeKind::Float || kind == TypeKind::Tensor ||
         kind == TypeKind::Str || kind == TypeKind::Optional || kind == TypeKind::List;
}

}  // namespace

bool KernelType::has(Status wanted) const {
  return status == wanted ||
         std::ranges::any_of(elements, [&](const KernelType& part) { return part.has(wanted); });
}

KernelType kernel_type(std::string_view spelling) { return read_kernel_type(spelling, 0); }

std::optional<std::string> schema_spelling(const KernelType& type, const ClassNames& class_names) {
  if (!type.pointee.empty() && class_names) {
    const std::string name = class_names(type.pointee);
    if (!name.empty()) return "__torch__.torch.classes." + name;
  }
  if (type.status == Status::Unknown) return std::nullopt;
  std::vector<std::string> parts;
  for (const KernelType& element : type.elements) {
    std::optional<std::string> part = schema_spelling(element, class_names);
    if (!part) return std::nullopt;
    parts.push_back(std::move(*part));
  }
  switch (type.kind) {
    case TypeKind::Optional: return parts[0] + '?';
    case TypeKind::List: return parts[0] + "[]";
    case TypeKind::Dict: return fmt::format("Dict({})", fmt::join(parts, ", "));
    case TypeKind::Tuple: return fmt::format("({})", fmt::join(parts, ", "));
    default:
      return std::string(std::ranges::find(plain_cpp_types, type.kind, &CppName::kind)->in_schema);
  }
}

bool is_dispatch_key_set(std::string_view spelling) {
  return without_library_namespaces(spelling) == "DispatchKeySet";
}

bool is_stack_type(std::string_view spelling) {
  return spelling.ends_with("StableIValue*") || spelling.ends_with("OperatorHandle") ||
         spelling.ends_with("Stack*") || spelling.ends_with("Stack");
}

bool is_same_type(const KernelType& kernel, Type schema) {
  if (!kernel.pointee.empty()) return !is_in_stable_table(schema.kind());
  if (kernel.status != Status::Known) return kernel.status == Status::Unknown;
  return kernel.kind == schema.kind() && all_elements(kernel, schema, is_same_type);
}

bool is_same_concrete_type(const KernelType& kernel, Type schema) {
  const KernelType* inner = &kernel;
  for (const TypeKind wrapper : {TypeKind::Optional, TypeKind::List}) {
    if (!inner->is(wrapper) || schema.kind() != wrapper) continue;
    inner = inner->elements.data();
    schema = schema.elements()[0];
  }
  if (schema.kind() != TypeKind::SymInt) return is_same_type(*inner, schema);
  return inner->is(TypeKind::Int) || (inner->status == Status::Unknown && inner->pointee.empty());
}

bool are_distinct(const KernelType& left, const KernelType& right) {
  if (left.status != Status::Known || !right.is(left.kind)) return false;
  if ((left.kind == TypeKind::List || left.kind == TypeKind::Str) && left.name != right.name)
    return true;
  return left.elements.size() == right.elements.size() &&
         !std::ranges::equal(left.elements, right.elements, std::not_fn(are_distinct));
}

bool survives_stable_stack(const KernelType& kernel, Type schema, Direction direction) {
  const bool is_generator =
      kernel.is(TypeKind::Optional) && kernel.elements[0].is(TypeKind::Generator);
  if (kernel.status == Status::Unknown || is_generator || !is_in_stable_table(kernel.kind) ||
      !is_in_stable_table(schema.kind())) {
    return true;
  }
  if (is_whole_number(kernel.kind) && is_whole_number(schema.kind())) {
    const bool is_argument = direction == Direction::Argument;
    const TypeKind given = is_argument ? schema.kind() : kernel.kind;
    const TypeKind taken = is_argument ? kernel.kind : schema.kind();
    return taken != TypeKind::Bool || given == TypeKind::Bool;
  }
  return kernel.is(schema.kind()) &&
         all_elements(kernel, schema, [&](const KernelType& mine, Type theirs) {
           return survives_stable_stack(mine, theirs, direction);
         });
}

}  // namespace schemacheck::torch
