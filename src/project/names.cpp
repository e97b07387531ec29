#include "project/names.hpp"

#include <fmt/format.h>
#include "schema/names.hpp"

namespace schemacheck::project {

bool Namespace::could_be(const Namespace& other) const {
  if (kind != other.kind || kind == Kind::Unknown) return true;
  return kind == Kind::Literal ? name == other.name : sub_project == other.sub_project;
}

bool Namespace::is_builtin() const {
  return kind == Kind::Literal && schema::is_builtin_namespace(name);
}

std::string QualifiedName::local() const { return schema::full_name(base, overload); }

std::string QualifiedName::display() const {
  if (space.kind != Namespace::Kind::Literal) return local();
  return fmt::format("{}::{}", space.name, local());
}

QualifiedName QualifiedName::of(const Schema& schema, Namespace library) {
  QualifiedName name = of(schema.name(), std::move(library));
  name.overload = schema.overload();
  return name;
}

QualifiedName QualifiedName::of(std::string_view written, Namespace library) {
  QualifiedName name{std::move(library), {}};
  if (const std::size_t colons = written.rfind("::"); colons != std::string_view::npos) {
    const std::string_view space = written.substr(0, colons);
    if (space.find('*') == std::string_view::npos) name.space = Namespace::literal(space);
    written.remove_prefix(colons + 2);
  }
  const std::size_t dot = written.find('.');
  name.base = written.substr(0, dot);
  if (dot != std::string_view::npos) name.overload = written.substr(dot + 1);
  return name;
}

}  // namespace schemacheck::project
