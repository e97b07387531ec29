// usage: kernel_declarations < ops.txt > kernels.hpp
// Reads one schema a line, as `schemacheck list` prints them, and declares a C++ kernel for each.

#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <schemacheck/schemacheck.hpp>

namespace {

using schemacheck::Argument;
using schemacheck::Type;
using schemacheck::TypeKind;

/// An argument is borrowed from its caller, and a result is owned.
std::string cpp_type(Type type, bool is_argument) {
  switch (type.kind()) {
    case TypeKind::Tensor: return "at::Tensor";
    case TypeKind::Int: return "int64_t";
    case TypeKind::SymInt: return "c10::SymInt";
    case TypeKind::Float: return "double";
    case TypeKind::Bool: return "bool";
    case TypeKind::Scalar: return "at::Scalar";
    case TypeKind::ScalarType: return "at::ScalarType";
    case TypeKind::Device: return "at::Device";
    case TypeKind::Str: return is_argument ? "std::string_view" : "std::string";
    case TypeKind::Optional:
      return fmt::format("std::optional<{}>", cpp_type(type.elements()[0], is_argument));
    case TypeKind::List:
      return fmt::format("{}<{}>", is_argument ? "at::ArrayRef" : "std::vector",
                         cpp_type(type.elements()[0], false));
    default: throw std::runtime_error(fmt::format("no C++ type for `{}`", type.spelling()));
  }
}

std::string parameter(Argument argument) {
  const std::string type = cpp_type(argument.type(), true);
  if (type == "at::Tensor" && argument.is_write()) {
    return fmt::format("{}& {}", type, argument.name());
  }
  if (type == "at::Tensor" || type == "std::optional<at::Tensor>" || type == "at::Scalar") {
    return fmt::format("const {}& {}", type, argument.name());
  }
  return fmt::format("{} {}", type, argument.name());
}

std::string result(schemacheck::Range<Argument> returns) {
  std::vector<std::string> types;
  for (const Argument one : returns) types.push_back(cpp_type(one.type(), false));
  if (types.size() > 1) return fmt::format("std::tuple<{}>", fmt::join(types, ", "));
  return types.empty() ? "void" : types[0];
}

void declare(const schemacheck::Schema& schema) {
  std::vector<std::string> parameters;
  for (const Argument argument : schema.arguments()) parameters.push_back(parameter(argument));
  fmt::print("\n// {}\n{} {}{}{}_kernel({});\n", schema, result(schema.returns()),
             schema.base_name(), schema.overload().empty() ? "" : "_", schema.overload(),
             fmt::join(parameters, ", "));
}

}  // namespace

int main() try {
  fmt::print("#pragma once\n\n#include <ATen/core/Tensor.h>\n");
  for (std::string line; std::getline(std::cin, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    const schemacheck::ParseResult parsed = schemacheck::parse(line);
    if (!parsed) throw std::runtime_error(line + ": " + parsed.diagnostics().front().message);
    declare(*parsed);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
