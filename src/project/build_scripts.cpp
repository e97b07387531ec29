#include "project/build_scripts.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace schemacheck::project {
namespace {

using semantic::Branches;

/// Reads scripts line by line, and keeps the conditions around the closest mentions of one path.
class ScriptReader {
 public:
  ScriptReader(const support::Snapshot& snapshot, std::string_view path)
      : snapshot_(snapshot), path_(std::string("/").append(path)) {}

  /// Reads the scripts of one folder. Call it for the innermost folder first.
  void read_folder(const std::string& folder) {
    for (const char* name : {"CMakeLists.txt", "setup.py", "build.toml"}) read(folder + name);
    mention.branches.insert(mention.branches.begin(), closest_.begin(), closest_.end());
    closest_.clear();
    longest_ = 0;
  }

  BuildMention mention;

 private:
  void read(const std::string& name, bool follows_includes = true) {
    const std::optional<support::FileId> script = snapshot_.find(name);
    if (!script) return;
    const std::size_t outer = open_.size();
    for (std::string_view rest = snapshot_.text(*script); !rest.empty();) {
      const std::string_view line = support::take_until(rest, '\n');
      const std::vector<std::string_view> words =
          support::split(line.substr(0, line.find('#')), " \t\r\"'(){}[],;=:");
      if (words.empty()) continue;
      const std::string command = support::lower_case(words.front());
      // Arms of two scripts must differ, and a `FileId` depends on the order of reading.
      const Arm arm{{static_cast<std::uint32_t>(std::hash<std::string>()(name) + rest.size()), 0},
                    line.find_first_not_of(" \t")};
      name.ends_with(".py") ? follow_python(command, arm) : follow_cmake(command, arm, outer);
      if (follows_includes && command == "include" && words.back().ends_with(".cmake"))
        read(std::string(support::folder_of(name))
                 .append(words.back().substr(words.back().starts_with('/') ? 1 : 0)),
             false);
      for (const std::string_view word : words) note(word, command);
    }
    open_.resize(outer);
  }

  struct Arm {
    semantic::Branch branch;
    std::size_t indent = 0;
    bool returns = false;
    bool is_rest = false;  // of the script, after an arm that returns
  };

  void follow_python(std::string_view command, Arm arm) {
    const bool goes_on = command == "elif" || command == "else";
    while (!open_.empty() && open_.back().indent >= arm.indent + (goes_on ? 1 : 0))
      open_.pop_back();
    if (command == "if") open_.push_back(arm);
    if (goes_on && !open_.empty()) ++open_.back().branch.arm;
  }

  void follow_cmake(std::string_view command, Arm arm, std::size_t outer) {
    if (command == "if") open_.push_back(arm);
    if (command == "endif") {
      while (open_.size() > outer && open_.back().is_rest) open_.pop_back();
    }
    if (open_.size() == outer) return;
    Arm& inner = open_.back();
    inner.returns = inner.returns || command == "return";
    if (command == "else" || command == "elseif" || command == "endif") ++inner.branch.arm;
    if (command != "endif") return;
    inner.is_rest = true;
    if (!inner.returns) open_.pop_back();
  }

  /// Checks whether a word of a script names the file. It may be only the end of a path, as in
  /// `${name}.cu`, so the longest match counts.
  void note(std::string_view word, std::string_view command) {
    const bool is_folder = command == "add_subdirectory";
    mention.is_named = mention.is_named || command == "aux_source_directory";
    if (!is_folder && !word.ends_with(path_.back()) && !word.ends_with('*')) return;
    if (const std::size_t up = word.rfind("./"); up != std::string_view::npos)
      word.remove_prefix(up + 2);
    const std::string pattern = std::string("*").append(word).append(is_folder ? "/*" : "");
    if ((!is_folder && word.find_first_of("./") == std::string_view::npos) ||
        !support::glob_matches(pattern, path_))
      return;
    mention.is_named = mention.is_named || !is_folder;
    Branches branches;
    for (const Arm& arm : open_) branches.push_back(arm.branch);
    if (word.size() == longest_) {
      branches.erase(std::ranges::mismatch(branches, closest_).in1, branches.end());
    }
    if (word.size() >= longest_) closest_ = std::move(branches);
    longest_ = std::max(longest_, word.size());
  }

  const support::Snapshot& snapshot_;
  std::string path_;
  std::vector<Arm> open_;
  std::size_t longest_ = 0;
  Branches closest_;
};

}  // namespace

BuildMention find_in_build(const support::Snapshot& snapshot, support::FileId file) {
  ScriptReader reader(snapshot, snapshot.path(file));
  support::first_upwards(support::folder_of(snapshot.path(file)), [&](const std::string& above) {
    reader.read_folder(above);
    return false;
  });
  return std::move(reader.mention);
}

}  // namespace schemacheck::project
