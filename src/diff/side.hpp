#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checker/run.hpp"
#include "project/unsure_names.hpp"

namespace schemacheck::diff {

/// One of the two versions.
struct Version {
  checker::Run run;  // from `load`
  /// What the paths start with and the other side's do not, such as `old/`.
  std::string root{};
  bool is_complete = true;  // false if some file could not be read
  std::string ref{};        // that it comes from, if from git
  /// The real path of the one file that it was named by, if it was.
  std::string named_file{};

  [[nodiscard]] std::string_view path_below_root(support::FileId file) const;
};

/// A `.txt` file in a folder is read only if it looks like a list. Marks as named each of `side`'s
/// inputs that it passed over though `other` read its version, and says whether there was any.
bool name_passed_over_lists(const Version& side, const Version& other,
                            std::vector<checker::Input>& inputs);

/// One definition of an operator. An operator may have several.
struct Variant {
  const checker::LoadedSchema* loaded = nullptr;
  support::FileId first_file = 0;  // of its side, among the files of both
  std::string name;                // `ns::op.overload`, without `ns::` unless the sources tell it
  std::string_view file;           // below the side's root
  std::string scope;  // the sub-project, where the namespace is known only to the build
  bool is_scoped = false;
  /// A snapshot's, a test's or an example's definition, which no caller of the product gets.
  bool is_copy = false;
  bool is_in_test = false;

  [[nodiscard]] const Schema& schema() const { return loaded->schema; }
  [[nodiscard]] bool has_namespace() const { return name.find(':') != std::string::npos; }
  /// `op.overload`.
  [[nodiscard]] std::string_view local_name() const {
    return std::string_view(name).substr(name.rfind(':') + 1);
  }
  [[nodiscard]] support::Location locate(Span span) const {
    const support::Location place = loaded->locate(span);
    return {place.file + first_file, place.span};
  }
};

/// The folder that holds all the files of both that define operators, below their roots.
std::string_view top_folder_of(const Version& before, const Version& after);

/// What one version defines. It points into the version.
class Side {
 public:
  /// `top` is the folder that holds the source files of both versions. `left_out` is by position
  /// among the schemas.
  Side(const Version& version, const Version& other, support::FileId first_file,
       std::string_view top, const std::vector<bool>& left_out);

  [[nodiscard]] const std::vector<Variant>& variants() const { return variants_; }
  [[nodiscard]] std::vector<Variant>& variants() { return variants_; }
  /// Whether a schema of this side that is not static, or does not parse, could be the other
  /// side's `variant`.
  [[nodiscard]] bool may_hide(const Variant& variant) const;

 private:
  project::UnsureNames unread_;
  bool is_complete_;
  std::vector<Variant> variants_;
};

}  // namespace schemacheck::diff
