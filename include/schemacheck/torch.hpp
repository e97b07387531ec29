#pragma once

// The only header that includes PyTorch. It has no compiled part, so it suits any libtorch that the
// program is built with.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ATen/core/function_schema.h>
#include <ATen/core/jit_type.h>
#include <c10/util/Exception.h>
#include <torch/custom_class.h>

#include <schemacheck/parse.hpp>

namespace schemacheck {
namespace detail::libtorch {

/// Without a mention, clang-tidy takes libtorch's unused declaration for a misplaced one of ours.
using Unrelated = at::Type;

/// An argument has both: the real type is printed, and the fake one is compared.
enum class Form : std::uint8_t { Real, Fake };

inline c10::TypePtr convert(Type type, Form form);

inline std::vector<c10::TypePtr> convert(Range<Type> types, Form form) {
  std::vector<c10::TypePtr> converted;
  converted.reserve(types.size());
  for (const Type type : types) converted.push_back(convert(type, form));
  return converted;
}

inline c10::TypePtr find_class(std::string_view name) {
  c10::TypePtr found = torch::getCustomClass(std::string(name));
  TORCH_CHECK(found != nullptr, "the custom class `", name, "` is not registered");
  return found;
}

inline c10::TypePtr optional_of(c10::TypePtr type) {
  // One `?` would fold a union of all numbers into `Scalar`. Only `Scalar??` leaves such a union.
  if (type->kind() == c10::TypeKind::UnionType) type = c10::OptionalType::create(type);
  return c10::OptionalType::create(type);
}

inline c10::TypePtr convert(Type type, Form form) {
  const auto element = [&](std::size_t index) { return convert(type.elements()[index], form); };
  switch (form == Form::Real ? type.kind() : type.fake_kind()) {
    case TypeKind::AnyEnum: return c10::AnyEnumType::get();
    case TypeKind::Tensor: return c10::TensorType::get();
    case TypeKind::Storage: return c10::StorageType::get();
    case TypeKind::Tuple: return c10::TupleType::create(convert(type.elements(), form));
    case TypeKind::List: return c10::ListType::create(element(0));
    case TypeKind::Dict: return c10::DictType::create(element(0), element(1));
    case TypeKind::Float: return c10::FloatType::get();
    case TypeKind::Complex: return c10::ComplexType::get();
    case TypeKind::Future: return c10::FutureType::create(element(0));
    case TypeKind::Await: return c10::AwaitType::create(element(0));
    case TypeKind::RRef: return c10::RRefType::create(element(0));
    case TypeKind::Scalar: return c10::NumberType::get();
    case TypeKind::Int: return c10::IntType::get();
    case TypeKind::None: return c10::NoneType::get();
    case TypeKind::Str: return c10::StringType::get();
    case TypeKind::Generator: return c10::GeneratorType::get();
    case TypeKind::Quantizer: return c10::QuantizerType::get();
    case TypeKind::Bool: return c10::BoolType::get();
    case TypeKind::Optional: return optional_of(element(0));
    case TypeKind::Variable: return c10::VarType::create(std::string(type.name()));
    case TypeKind::Device: return c10::DeviceObjType::get();
    case TypeKind::Stream: return c10::StreamObjType::get();
    case TypeKind::Class: return find_class(type.name());
    case TypeKind::Opaque: return c10::PyObjectType::get();
    case TypeKind::Capsule: return c10::CapsuleType::get();
    case TypeKind::QScheme: return c10::QSchemeType::get();
    case TypeKind::Layout: return c10::LayoutType::get();
    case TypeKind::ScalarType: return c10::ScalarTypeType::get();
    case TypeKind::Any: return c10::AnyType::get();
    case TypeKind::AnyClass: return c10::AnyClassType::get();
    case TypeKind::SymInt: return c10::SymIntType::get();
    case TypeKind::SymBool: return c10::SymBoolType::get();
    case TypeKind::Union: return c10::UnionType::create(convert(type.elements(), form));
    case TypeKind::MemoryFormat: return c10::MemoryFormatType::get();
  }
  C10_THROW_ERROR(Error, "a type of a newer schemacheck than this header");
}

inline c10::AliasInfo convert(Alias alias) {
  const auto symbol = [](AliasSet set) {
    return c10::Symbol::fromQualString("alias::" + std::string(set.name()));
  };
  c10::AliasInfo converted;
  converted.setIsWrite(alias.is_write());
  for (const AliasSet set : alias.before()) converted.addBeforeSet(symbol(set));
  for (const AliasSet set : alias.after()) converted.addAfterSet(symbol(set));
  if (const auto element = alias.element()) converted.addContainedType(convert(*element));
  return converted;
}

inline c10::IValue convert(Value value, Type type);

/// libtorch's lists know the type of their elements, even when they have none.
inline c10::IValue convert(Range<Value> values, Type element) {
  c10::impl::GenericList list(convert(element, Form::Fake));
  list.reserve(values.size());
  for (const Value value : values) list.push_back(convert(value, element));
  return list;
}

inline c10::IValue convert(Value value, Type type) {
  switch (value.kind()) {
    case ValueKind::None: break;
    case ValueKind::Bool: return value.integer() != 0;
    case ValueKind::Int: return value.integer();
    case ValueKind::Float: return value.number();
    case ValueKind::Complex: return c10::complex<double>(0, value.number());
    case ValueKind::String: return std::string(value.string());
    case ValueKind::Device: {
      c10::Device device{std::string(value.string())};
      device.set_index(static_cast<c10::DeviceIndex>(value.integer()));
      return device;
    }
    case ValueKind::List: return convert(value.elements(), type.elements()[0]);
  }
  return {};
}

inline std::vector<c10::Argument> convert(Range<Argument> arguments) {
  std::vector<c10::Argument> converted;
  converted.reserve(arguments.size());
  for (const Argument argument : arguments) {
    const Type type = argument.type();
    const std::optional<Value> value = argument.default_value();
    const std::optional<Alias> alias = argument.alias();
    converted.emplace_back(
        std::string(argument.name()), convert(type, Form::Fake), convert(type, Form::Real),
        argument.list_size(), value ? std::optional(convert(*value, type)) : std::nullopt,
        argument.is_kwarg_only(), alias ? std::optional(convert(*alias)) : std::nullopt);
  }
  return converted;
}

inline std::string explain(std::string_view text, const std::vector<Diagnostic>& errors) {
  std::string message = "cannot parse the schema `" + std::string(text) + '`';
  for (const Diagnostic& error : errors) {
    message += "\nerror[" + std::string(error.code) + "] at byte " +
               std::to_string(error.span.begin) + ": " + error.message;
    for (const Note& note : error.notes) {
      message += (note.kind == Note::Kind::Help ? "\n  help: " : "\n  note: ") + note.message;
    }
  }
  return message;
}

}  // namespace detail::libtorch

/// What `torch::jit::parseSchema` gives for the schema's text in the "C" locale. Throws
/// `c10::Error` for a custom class that is not registered.
inline c10::FunctionSchema to_torch(const Schema& schema) {
  return {std::string(schema.name()),
          std::string(schema.overload()),
          detail::libtorch::convert(schema.arguments()),
          detail::libtorch::convert(schema.returns()),
          schema.is_vararg(),
          schema.is_varret()};
}

/// For `m.def(schemacheck::torch_schema("..."))`. Throws `c10::Error` with the diagnostics.
inline c10::FunctionSchema torch_schema(std::string_view text, const ParseOptions& options = {}) {
  const ParseResult parsed = parse(text, options);
  TORCH_CHECK(parsed.has_value(), detail::libtorch::explain(text, parsed.diagnostics()));
  return to_torch(*parsed);
}

}  // namespace schemacheck
