#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/schema.hpp>

#include "project/project.hpp"
#include "settings/settings.hpp"
#include "support/finding.hpp"
#include "workspace/input.hpp"

/// The pipeline from files to findings. It prints nothing.
namespace schemacheck::checker {

using workspace::Input;

/// In a snapshot, the comment above an operator that only a test defines.
inline constexpr std::string_view test_mark = "# only in tests";

/// A schema that parses, and where it is written.
struct LoadedSchema {
  support::FileId file = 0;
  Schema schema;
  /// Null in a list, where the schema's text stands as it is from `offset` on.
  const registration::Definition* definition = nullptr;
  std::uint32_t offset = 0;
  /// The namespace of the defining library; null in a list.
  const project::Namespace* library = nullptr;
  bool is_in_test = false;

  /// Where the sources spell a span of the schema's text.
  [[nodiscard]] support::Location locate(Span span) const;
  [[nodiscard]] Span to_file(Span span) const { return locate(span).span; }
  /// `ns::` for a schema that leaves its namespace to a library with a known one, else empty.
  [[nodiscard]] std::string implied_prefix() const;
  [[nodiscard]] registration::Origin origin() const {
    return definition != nullptr ? definition->origin : registration::Origin::Written;
  }
};

/// A definition that is skipped, refused or broken.
struct Unread {
  support::FileId file = 0;
  project::QualifiedName name;  // with `*` for each unknown part
};

struct FileCounts {
  bool was_read = false;    // not passed over and not unreadable
  std::size_t schemas = 0;  // whether they parse or not
  std::size_t parsed = 0;
};

/// How much a run could check. Each count is of definitions in source files.
struct Coverage {
  std::size_t operators = 0;
  std::size_t with_kernel = 0;  // whose kernel's signature was compared with the schema
  std::size_t with_fake = 0;    // likewise, for a fake or a Meta kernel
  /// The operators whose kernels were all found, and followed to each tensor's last use or to a
  /// `const` pointer.
  std::size_t followed = 0;
  std::size_t autograd_functions = 0;
};

/// `files` and `tallies` are indexed by FileId: the position among the inputs, and after those the
/// neighbours that were read. A run is valid until its Checker changes or runs again.
struct Run {
  std::vector<workspace::File> files;
  std::vector<FileCounts> tallies;

  std::vector<support::Finding> findings;      // by file, offset and code
  std::vector<registration::Skipped> skipped;  // by file and offset
  std::vector<std::string> failures;           // each names a file that could not be read, and why
  std::vector<std::string> build_failures;     // the same for build files, which lose no definition
  Coverage coverage;                           // filled only by `check`

  /// The requirements that gave the oldest release, if the settings name none. Only `check` fills
  /// it.
  std::set<project::Requirement> requirements;
  /// These three are filled only by `load`. The first two are by file and offset.
  std::vector<LoadedSchema> schemas;
  std::vector<LoadedSchema> signatures;  // of `Origin::Signature`, which are no schemas to list
  std::vector<Unread> unread;

  const project::Project* project = nullptr;
  std::shared_ptr<const void> owner;  // keeps alive what the run points into, unless a Checker does
};

/// Called from any thread as files, or parts of a large one, are done.
using Progress = std::function<void(std::string_view unit, std::size_t done, std::size_t total)>;

/// The settings' parse options, with the dialect that a file's name implies if they choose none.
ParseOptions parse_options_for(std::string_view path, const settings::Settings& settings);

/// `Checker::check` and `Checker::load`, for inputs that do not change.
Run check(const std::vector<Input>& inputs, const settings::Settings& settings,
          const Progress& progress = {});
Run load(const std::vector<Input>& inputs, const settings::Settings& settings,
         const Progress& progress = {});

}  // namespace schemacheck::checker
