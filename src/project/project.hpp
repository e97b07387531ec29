#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <schemacheck/options.hpp>

#include "project/analyses.hpp"
#include "project/operator.hpp"
#include "project/python_code.hpp"

namespace schemacheck::project {

/// One version of a project, with every name resolved. It is all that a rule sees, and any thread
/// may ask it.
class Project {
 public:
  virtual ~Project() = default;

  [[nodiscard]] virtual TorchRange torch() const = 0;

  /// The project's own and the registries', by name and then in file order.
  [[nodiscard]] virtual std::span<const Operator> operators() const = 0;
  [[nodiscard]] virtual std::span<const Operator> in(const Namespace& space) const = 0;
  [[nodiscard]] virtual std::span<const Operator> overloads(const Namespace& space,
                                                            std::string_view base) const = 0;
  [[nodiscard]] virtual std::span<const Operator> find(const QualifiedName& name) const = 0;

  /// As Python reads a name: no overload means any, and `default` the one without a name.
  [[nodiscard]] std::span<const Operator> called_by(QualifiedName name) const {
    if (name.overload.empty()) return overloads(name.space, name.base);
    if (name.overload == "default") name.overload.clear();
    return find(name);
  }

  /// These are in file order, and include what names no known operator.
  [[nodiscard]] virtual std::span<const Binding> bindings() const = 0;
  [[nodiscard]] virtual std::span<const Use> uses() const = 0;
  [[nodiscard]] virtual std::span<const Library> libraries() const = 0;
  [[nodiscard]] virtual std::span<const Named<registration::Skipped>> skipped() const = 0;
  /// The uses of any overload of the name.
  [[nodiscard]] virtual std::span<const Use* const> uses_of(const QualifiedName& name) const = 0;
  /// The facts of each file that has any, for what needs no resolving.
  [[nodiscard]] virtual std::span<const Sourced<registration::Facts>> units() const = 0;

  /// Whether something that `find` does not return may define the name: a skipped, refused or
  /// broken schema, or one whose namespace is not known for sure.
  [[nodiscard]] virtual bool could_define(const QualifiedName& name) const = 0;
  /// Like `could_define`, but only definitions with a partly known name count.
  [[nodiscard]] virtual bool is_hinted_at(const QualifiedName& name) const = 0;
  /// `is_hinted_at` for any overload of the name.
  [[nodiscard]] virtual bool could_define_overload(const Namespace& space,
                                                   std::string_view base) const = 0;
  /// Whether a registry has operators in the namespace.
  [[nodiscard]] virtual bool is_in_registry(const Namespace& space) const = 0;
  /// Whether the run covers whole folders, so that a definition which it lacks is really missing.
  [[nodiscard]] virtual bool is_whole() const = 0;

  /// The full name that `name` has when `unit` uses it.
  [[nodiscard]] virtual QualifiedName resolve(FileId unit,
                                              const registration::OperatorName& name) const = 0;
  /// The nearest folder above the file with a `setup.py`, `pyproject.toml` or `build.toml`, or
  /// empty if there is none.
  [[nodiscard]] virtual std::string_view sub_project(FileId file) const = 0;
  /// A test or an example, which is a program of its own and clashes with no other file.
  [[nodiscard]] virtual bool stands_alone(FileId file) const = 0;
  [[nodiscard]] virtual const BuildMention& in_build(FileId file) const = 0;
  [[nodiscard]] virtual const PythonCode& python() const = 0;

  [[nodiscard]] virtual const Analyses& analyses() const = 0;
};

}  // namespace schemacheck::project
