#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

/// PyTorch has operators of its own there, which a project may add to.
bool is_filled_by_torch(const project::Namespace& space);

/// Whether a registry has what TorchScript adds to `aten`, which `native_functions.yaml` lacks.
bool has_script_operators(const project::Project& project);

/// What can be said of a name that no operator has.
class AbsentNames {
 public:
  struct Meant {
    const project::Operator* op = nullptr;
    /// So near that it is surely meant, whoever else fills the namespace.
    bool is_plain_slip = false;
  };

  explicit AbsentNames(const project::Project& project);

  /// Whether the run has every operator of the namespace: the project creates it, or a registry
  /// lists it in full.
  [[nodiscard]] bool is_closed(const project::Namespace& space) const;
  /// The operator of that namespace with the closest name, or else another overload.
  Meant meant_by(const project::QualifiedName& name);

 private:
  Meant search(const project::QualifiedName& name);

  const project::Project& project_;
  std::set<project::Namespace> created_;
  std::map<project::QualifiedName, Meant> known_;
  /// The most names compared for all suggestions of a rule, which keeps it linear.
  std::size_t budget_ = 2'000'000;
};

/// A hint and never an edit, since a near name may be another function.
void suggest(Report& report, const project::Operator& meant, std::string_view meant_name);

/// The span of all of a text.
inline Span whole(const support::MappedText& text) {
  return {0, static_cast<std::uint32_t>(text.text().size())};
}

}  // namespace schemacheck::detail::rules
