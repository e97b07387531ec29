#include "project/build_names.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/search.hpp"

namespace schemacheck::project {
namespace {

/// Adds the value of each `NAME=value` and `("NAME", "value")`, or an empty one if it is computed.
void add_definitions(std::string_view script, std::string_view macro,
                     std::set<std::string_view>& values) {
  for (std::size_t at = 0; (at = support::search(script, macro, at + 1)) < script.size();) {
    if (support::is_word_part(script[at - 1]) && !script.substr(0, at).ends_with("-D")) continue;
    for (const std::string_view link : {"=", R"(", ")", "', '"}) {
      if (!script.substr(at + macro.size()).starts_with(link)) continue;
      const std::size_t begin = at + macro.size() + link.size();
      const std::size_t end = support::end_of_run(script, begin, support::word_parts);
      values.insert(
          script.substr(end, 1).find_first_of("${%") == 0 ? "" : script.substr(begin, end - begin));
    }
  }
}

}  // namespace

BuildNames::BuildNames(const support::Snapshot& snapshot, const Layout& layout, Setting setting)
    : snapshot_(snapshot),
      layout_(layout),
      setting_(std::move(setting)),
      modules_(snapshot),
      extensions_(snapshot.clock(),
                  [this](const std::string& root) { return read_extensions(root); }) {}

std::string BuildNames::of(support::FileId file) const {
  const std::string_view path = snapshot_.path(file);
  if (std::string stated = setting_(path); !stated.empty()) return stated;
  const std::optional<std::string>& root = layout_.build_root(file);
  if (!root) return {};

  const std::string below = std::string("/").append(path.substr(root->size()));
  const auto is_this_file = [&](const std::string& source) {
    return support::glob_matches((source.starts_with('/') ? "*" : "*/") + source, below);
  };
  std::set<std::string_view> all;
  std::set<std::string_view> listing_it;
  for (const registration::build::Extension& extension : extensions_.get(*root).declared) {
    all.insert(extension.name);
    if (std::any_of(extension.sources.begin(), extension.sources.end(), is_this_file)) {
      listing_it.insert(extension.name);
    }
  }
  const std::set<std::string_view>& names = listing_it.empty() ? all : listing_it;
  return names.size() == 1 ? std::string(*names.begin()) : std::string();
}

std::string BuildNames::definition_of(support::FileId file, std::string_view macro) const {
  std::set<std::string_view> values;
  support::first_upwards(support::folder_of(snapshot_.path(file)), [&](const std::string& above) {
    for (const char* name : {"CMakeLists.txt", "setup.py"}) {
      if (const auto script = snapshot_.find(above + name))
        add_definitions(snapshot_.text(*script), macro, values);
    }
    return !values.empty();
  });
  return values.size() == 1 ? std::string(*values.begin()) : std::string();
}

std::string BuildNames::failure_of(support::FileId file) const {
  const std::optional<std::string>& root = layout_.build_root(file);
  return root && setting_(snapshot_.path(file)).empty() ? extensions_.get(*root).failure : "";
}

BuildNames::Extensions BuildNames::read_extensions(const std::string& root) const {
  if (const auto file = snapshot_.find(root + "build.toml")) {
    try {
      Extensions read{registration::build::read_build_toml(snapshot_.text(*file))};
      if (!read.declared.empty()) return read;
    } catch (const std::runtime_error& error) {
      return {.failure = fmt::format("cannot read {}: {}; mend it, or set `namespaces`",
                                     snapshot_.path(*file), error.what())};
    }
  }
  const auto script = snapshot_.find(root + "setup.py");
  if (!script) return {};
  return {registration::build::read_setup_script(modules_, *script)};
}

}  // namespace schemacheck::project
