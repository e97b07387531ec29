#pragma once

#include <cstdint>
#include <vector>

#include <schemacheck/schema.hpp>

#include "project/names.hpp"
#include "registration/facts.hpp"

namespace schemacheck::project {

using support::FileId;
using support::Location;

/// A fact with the file that gives it.
template <typename Fact>
struct Sourced {
  FileId unit = 0;  // whose `Facts` hold it, and within which its branches compare
  const Fact* fact = nullptr;

  const Fact* operator->() const { return fact; }
};

/// A fact with its file and the operator that it names.
template <typename Fact>
struct Named : Sourced<Fact> {
  QualifiedName name;
};

using Binding = Named<registration::Binding>;
using Use = Named<registration::OperatorUse>;

/// The dispatch key that a kernel is bound to; empty if it is not known.
std::string_view key_of(const Binding& binding);

struct Library : Sourced<registration::Library> {
  Namespace space;
};

/// One definition whose schema parses. Several may have one name, for different builds.
struct Operator {
  QualifiedName name;
  const Schema* schema = nullptr;
  /// Null for an operator from a registry, which has no place and is never reported on.
  const registration::Definition* definition = nullptr;
  FileId unit = 0;
  /// The bindings with its name, except those that belong to another definition of that name.
  std::vector<const Binding*> bindings{};

  [[nodiscard]] bool is_from_registry() const { return definition == nullptr; }
  [[nodiscard]] registration::Origin origin() const {
    return definition != nullptr ? definition->origin : registration::Origin::Written;
  }
  /// Whether only the signature of a Python function is known, and not the real schema.
  [[nodiscard]] bool is_signature_only() const {
    return origin() == registration::Origin::Signature;
  }
  /// The schema in canonical spacing, with its namespace if that is known.
  [[nodiscard]] std::string text() const;
  /// Where the sources spell a span of the schema's text. Not for an operator from a registry.
  [[nodiscard]] Location locate(Span span) const { return definition->schema.locate(span); }
  [[nodiscard]] Location name_where() const {
    return locate({schema->name_span().begin, schema->overload_span().end});
  }
};

}  // namespace schemacheck::project
