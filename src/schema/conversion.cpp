#include "schema/conversion.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>

namespace schemacheck::schema {
namespace {

bool is_one_of(Type type, std::initializer_list<TypeKind> kinds) {
  return std::find(kinds.begin(), kinds.end(), type.kind()) != kinds.end();
}

bool is_integral(Type type) {
  return is_one_of(type, {TypeKind::Int, TypeKind::SymInt, TypeKind::Bool, TypeKind::SymBool});
}
bool is_number(Type type) {
  return is_integral(type) ||
         is_one_of(type, {TypeKind::Float, TypeKind::Complex, TypeKind::Scalar});
}

bool converts(Type given, Type wanted);

bool all_convert(Range<Type> given, Type wanted) {
  return std::all_of(given.begin(), given.end(), [&](Type one) { return converts(one, wanted); });
}

bool convert_in_pairs(Range<Type> given, Range<Type> wanted) {
  return given.size() == wanted.size() &&
         std::equal(given.begin(), given.end(), wanted.begin(), converts);
}

bool converts_to_tuple(Type given, Range<Type> members) {
  if (given.kind() == TypeKind::Tuple) return convert_in_pairs(given.elements(), members);
  // The length of a list is not part of its type, so it gets the benefit of the doubt.
  return given.kind() == TypeKind::List &&
         std::all_of(members.begin(), members.end(),
                     [&](Type member) { return converts(given.elements()[0], member); });
}

bool converts(Type given, Type wanted) {
  if (given.kind() == TypeKind::Optional && wanted.kind() == TypeKind::Optional)
    given = given.elements()[0];
  if (given.kind() == TypeKind::Union) return all_convert(given.elements(), wanted);
  switch (wanted.kind()) {
    case TypeKind::Variable: return true;
    case TypeKind::Tensor:
      return is_one_of(given,
                       {TypeKind::Tensor, TypeKind::None});  // None becomes an undefined tensor
    case TypeKind::Int:
      return is_integral(given) || given.fake_kind() == TypeKind::Int ||
             given.kind() == TypeKind::QScheme;
    case TypeKind::SymInt: return is_integral(given);
    case TypeKind::ScalarType:
    case TypeKind::Layout:
    case TypeKind::MemoryFormat:
    case TypeKind::QScheme: return is_integral(given) || given.kind() == wanted.kind();
    case TypeKind::Float: return is_integral(given) || given.kind() == TypeKind::Float;
    case TypeKind::Complex: return is_number(given);
    case TypeKind::Bool:
    case TypeKind::SymBool: return is_number(given) || given.kind() == TypeKind::None;
    case TypeKind::Scalar:
      return is_number(given) ||
             is_one_of(given, {TypeKind::ScalarType, TypeKind::Layout, TypeKind::QScheme});
    case TypeKind::Device: return is_one_of(given, {TypeKind::Device, TypeKind::Str});
    case TypeKind::Optional:
      return given.kind() == TypeKind::None || converts(given, wanted.elements()[0]);
    case TypeKind::List:
      return is_one_of(given, {TypeKind::List, TypeKind::Tuple}) &&
             all_convert(given.elements(), wanted.elements()[0]);
    case TypeKind::Tuple: return converts_to_tuple(given, wanted.elements());
    case TypeKind::Dict:
      return given.kind() == TypeKind::Dict &&
             convert_in_pairs(given.elements(), wanted.elements());
    default: return given.is_subtype_of(wanted);
  }
}

/// `int[2]` and `float[2]` repeat a single value.
bool repeats(Argument parameter, Type given) {
  if (!parameter.list_size()) return false;
  Type list = parameter.type();
  if (list.kind() == TypeKind::Optional) list = list.elements()[0];
  const TypeKind element = list.elements()[0].kind();
  return (element == TypeKind::Int && is_integral(given)) ||
         (element == TypeKind::Float && given.kind() == TypeKind::Float);
}

}  // namespace

bool accepts(Argument parameter, Type given) {
  return converts(given, parameter.type()) || repeats(parameter, given);
}

}  // namespace schemacheck::schema
