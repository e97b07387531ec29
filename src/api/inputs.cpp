#include "api/inputs.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "checker/whole_project.hpp"
#include "settings/options.hpp"
#include "workspace/paths.hpp"

namespace schemacheck {
namespace api {
namespace {

void add_texts(const Files& files, const settings::Settings& settings,
               workspace::Listing& listing) {
  std::map<std::string, std::size_t> on_disk;
  for (std::size_t index = 0; index < listing.inputs.size(); ++index) {
    on_disk.emplace(workspace::absolute_path(listing.inputs[index].file.path), index);
  }
  for (const auto& [path, text] : files.texts) {
    if (text.size() > settings.max_file_bytes) {
      listing.failures.push_back(fmt::format("`{}` is larger than `max-file-bytes`", path));
    } else if (const auto same = on_disk.find(workspace::absolute_path(path));
               same != on_disk.end()) {
      listing.inputs[same->second].stored = workspace::Source(text);
    } else {
      const auto language = workspace::language_of(path).value_or(workspace::Language::List);
      // Named, as GCC 12 destroys a nested aggregate twice if a later member throws.
      workspace::FoundFile file{path, language, true};
      listing.inputs.push_back({std::move(file), text});
    }
  }
  std::ranges::stable_sort(
      listing.inputs, {}, [](const workspace::Input& input) -> auto& { return input.file.path; });
}

}  // namespace

std::vector<std::string> places_of(const Files& files) {
  std::vector<std::string> paths = files.paths;
  std::ranges::replace(paths, std::string("-"), files.stdin_name.value_or(""));
  return paths;
}

settings::Settings load_settings(const settings::Choices& choices, const Files& files) {
  settings::Settings loaded = settings::load(choices, places_of(files));
  if (loaded.output.format == settings::Format::Markdown) {
    throw std::runtime_error("only `schemacheck diff` has the `markdown` format");
  }
  return loaded;
}

bool reads_stdin(const Files& files) { return std::ranges::count(files.paths, "-") > 0; }

workspace::Listing list_files(const Files& files, const settings::Settings& settings) {
  if (files.paths.empty() && files.texts.empty()) throw std::runtime_error("no files were named");
  if (reads_stdin(files) && !files.stdin_name) {
    throw std::runtime_error("standard input is not read here; give its text, with a name");
  }
  workspace::Listing listing =
      workspace::list_files(files.paths, settings::walk_options(settings), settings.max_file_bytes,
                            files.stdin_name.value_or(""));
  if (!files.texts.empty()) add_texts(files, settings, listing);
  listing.project_root = checker::root_of_larger_project(places_of(files), settings);
  return listing;
}

}  // namespace api

std::vector<Setting> known_settings() {
  std::vector<Setting> known;
  for (const settings::Option& option : settings::options()) {
    known.push_back({option.key, option.value_name, option.help});
  }
  return known;
}

}  // namespace schemacheck
