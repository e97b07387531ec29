// The only file that sees libtorch's headers, which are slow to compile.

#include <algorithm>
#include <sstream>
#include <vector>

#include <ATen/core/function_schema.h>
#include <c10/util/Exception.h>
#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include <schemacheck/torch.hpp>

#include "tests/oracle/description.hpp"

// LeakSanitizer's switch, which is null in a program without it.
extern "C" [[gnu::weak]] void __lsan_disable();
extern "C" [[gnu::weak]] void __lsan_enable();

namespace schemacheck::oracle {
namespace {

/// libtorch leaks on each `int[]?`. This hides its leaks, and none of ours.
struct IgnoreLeaks {
  IgnoreLeaks() {
    if (__lsan_disable != nullptr) __lsan_disable();
  }
  IgnoreLeaks(const IgnoreLeaks&) = delete;
  ~IgnoreLeaks() {
    if (__lsan_enable != nullptr) __lsan_enable();
  }
};

struct IgnoreWarnings : c10::WarningHandler {
  void process(const c10::Warning&) override {}
};

void write_sets(std::ostream& out, const std::unordered_set<c10::Symbol>& sets) {
  std::vector<std::string> names;
  names.reserve(sets.size());
  for (const c10::Symbol& set : sets) names.emplace_back(set.toUnqualString());
  std::sort(names.begin(), names.end());
  for (const std::string& name : names) out << name << '|';
}

void write_alias(std::ostream& out, const c10::AliasInfo& alias) {
  out << '(';
  write_sets(out, alias.beforeSets());
  out << (alias.isWrite() ? "!>" : ">");
  write_sets(out, alias.afterSets());
  for (const c10::AliasInfo& element : alias.containedTypes()) write_alias(out, element);
  out << ')';
}

void write_value(std::ostream& out, const c10::IValue& value) {
  if (value.isNone()) {
    out << "none";
  } else if (value.isBool()) {
    out << "bool:" << (value.toBool() ? 1 : 0);
  } else if (value.isInt()) {
    out << "int:" << value.toInt();
  } else if (value.isDouble()) {
    out << "float:" << std::bit_cast<std::uint64_t>(value.toDouble());
  } else if (value.isComplexDouble()) {
    out << "complex:" << std::bit_cast<std::uint64_t>(value.toComplexDouble().imag());
  } else if (value.isString()) {
    out << "string:" << value.toStringRef();
  } else if (value.isDevice()) {
    out << "device:" << c10::DeviceTypeName(value.toDevice().type(), true) << ':'
        << static_cast<int>(value.toDevice().index());
  } else {
    out << '[';
    for (const c10::IValue& element : value.toListRef()) {
      write_value(out, element);
      out << ',';
    }
    out << ']';
  }
}

void write_arguments(std::ostream& out, const std::vector<c10::Argument>& arguments, bool is_open) {
  for (const c10::Argument& argument : arguments) {
    out << "\n  " << argument.name() << ": " << argument.real_type()->str()
        << (argument.type()->kind() == c10::TypeKind::IntType ? " as-int" : "");
    if (argument.N()) out << " size=" << *argument.N();
    if (argument.kwarg_only()) out << " keyword";
    if (argument.is_out()) out << " out";
    if (argument.alias_info() != nullptr) write_alias(out << ' ', *argument.alias_info());
    if (argument.default_value()) write_value(out << " = ", *argument.default_value());
  }
  out << (is_open ? "\n  ...\n" : "\n");
}

std::string structure_of(const c10::FunctionSchema& schema) {
  std::ostringstream structure;
  structure << schema.name() << '.' << schema.overload_name();
  write_arguments(structure, schema.arguments(), schema.is_vararg());
  write_arguments(structure, schema.returns(), schema.is_varret());
  return structure.str();
}

/// What a structure leaves out: whole fake types, and the element type of a list's default.
bool same_types(const c10::Argument& left, const c10::Argument& right) {
  const auto& value = left.default_value();
  return left.type()->str() == right.type()->str() &&
         left.real_type()->kind() == right.real_type()->kind() &&
         (!value || *value->type() == *right.default_value()->type());
}

}  // namespace

Description describe_with_torch(const std::string& text, bool allows_type_variables) {
  const IgnoreLeaks leaks;
  IgnoreWarnings handler;
  const c10::WarningUtils::WarningHandlerGuard guard(&handler);
  std::optional<c10::FunctionSchema> schema;
  try {
    schema = torch::jit::parseSchema(text, allows_type_variables);
  } catch (const std::exception&) {
    return {};
  }
  return {structure_of(*schema), c10::toString(*schema)};
}

bool converts_exactly(const Schema& schema) {
  const IgnoreLeaks leaks;
  IgnoreWarnings handler;
  const c10::WarningUtils::WarningHandlerGuard guard(&handler);
  const c10::FunctionSchema ours = to_torch(schema);
  const c10::FunctionSchema theirs = torch::jit::parseSchema(std::string(schema.text()));
  return ours == theirs && structure_of(ours) == structure_of(theirs) &&
         std::ranges::equal(ours.arguments(), theirs.arguments(), same_types) &&
         std::ranges::equal(ours.returns(), theirs.returns(), same_types);
}

bool equal_in_torch(const std::string& left, const std::string& right) {
  const IgnoreLeaks leaks;
  IgnoreWarnings handler;
  const c10::WarningUtils::WarningHandlerGuard guard(&handler);
  return torch::jit::parseSchema(left) == torch::jit::parseSchema(right);
}

}  // namespace schemacheck::oracle
