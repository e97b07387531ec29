#include "project/build_names.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "support/paths.hpp"

namespace schemacheck::project {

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
