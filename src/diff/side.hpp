#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checker/run.hpp"
#include "crosscheck/operator_index.hpp"

namespace schemacheck::diff {

/// The files of a run that make up one version.
struct SideFiles {
  support::FileId begin = 0;
  support::FileId end = 0;
  /// What the paths start with and the other side's do not, such as `old/`.
  std::string root{};
  bool is_complete = true;  // false if some file could not be read
};

/// A `.txt` file in a folder is read only if it looks like a list. Marks as named each one that the
/// run passed over though it read its other version, and says whether there was any.
bool name_passed_over_lists(const checker::Run& run, const SideFiles& side, const SideFiles& other,
                            std::vector<checker::Input>& inputs);

/// One definition of an operator. An operator may have several.
struct Variant {
  const checker::LoadedSchema* loaded = nullptr;
  std::string name;       // `ns::op.overload`, without `ns::` unless the sources tell it
  std::string_view file;  // below the side's root
  std::string scope;      // the sub-project, where the namespace comes from the build
  bool is_scoped = false;

  [[nodiscard]] const Schema& schema() const { return loaded->schema; }
  [[nodiscard]] bool has_namespace() const { return name.find(':') != std::string::npos; }
  /// `op.overload`.
  [[nodiscard]] std::string_view local_name() const {
    return std::string_view(name).substr(name.rfind(':') + 1);
  }
};

/// What one version defines. It points into the run.
class Side {
 public:
  Side(const checker::Run& run, const SideFiles& files, const SideFiles& other);
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;

  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  /// Whether a schema of this side that is not static, or does not parse, could be the other
  /// side's `variant`.
  [[nodiscard]] bool may_hide(const Variant& variant) const;

 private:
  std::vector<crosscheck::File> unread_;  // by FileId, with only the unread definitions
  crosscheck::OperatorIndex index_;
  bool is_complete_;
  std::vector<Variant> variants_;
};

}  // namespace schemacheck::diff
