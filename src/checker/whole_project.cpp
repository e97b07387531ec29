#include "checker/whole_project.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "settings/load.hpp"
#include "support/paths.hpp"
#include "workspace/listing.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::checker {
namespace {

using support::Language;

/// Whether a finding says that no file has something, such as a definition, a fake or a write.
bool rests_on_absence(const support::Finding& finding) {
  constexpr auto codes = std::to_array<std::string_view>(
      {"call-mismatch", "impl-without-def", "missing-fake", "missing-kernel", "needless-write",
       "no-effect", "none-return", "operator-not-loaded", "unknown-operator",
       "unreachable-operator", "unused-suppression"});
  return std::ranges::count(codes, finding.diagnostic.code) > 0;
}

bool is_source(std::string_view path) {
  const Language language = workspace::language_of(path).value_or(Language::List);
  return language != Language::List && language != Language::Build;
}

std::optional<std::string> root_above(std::string folder, const settings::Settings& settings) {
  const std::string settings_folder = workspace::real_path(settings.root);
  std::optional<std::string> build;
  for (; folder.size() > 1; folder = workspace::parent_of(folder)) {
    const auto has = [&](std::string_view name) {
      return ::access((folder + '/').append(name).c_str(), F_OK) == 0;
    };
    if (has(".git") || (!settings.file.empty() && folder == settings_folder)) return folder;
    if (!build && std::ranges::any_of(support::root_files, has)) build = folder;
  }
  return build;
}

}  // namespace

std::optional<std::string> root_of_larger_project(const std::vector<std::string>& paths,
                                                  const settings::Settings& settings) {
  if (paths.empty() || std::ranges::count(paths, "") > 0) return std::nullopt;
  std::optional<std::string> root =
      root_above(workspace::real_path(workspace::common_ancestor(paths)), settings);
  const auto leaves = [](std::string_view path) {
    return path.starts_with('/') || path.starts_with("..");
  };
  if (!root && std::ranges::none_of(paths, leaves)) root = workspace::real_path(".");
  const auto is_root = [&](const std::string& path) { return workspace::real_path(path) == root; };
  return root == "" || std::ranges::any_of(paths, is_root) ? std::nullopt : root;
}

std::optional<std::string> root_by_baseline(const std::string& folder, const Run& run,
                                            const settings::Settings& settings) {
  if (run.files.empty() || folder.empty()) return std::nullopt;
  const std::string file = workspace::real_path(run.files.front().path);
  if (!file.starts_with(folder + '/') || root_above(file, settings)) return std::nullopt;
  return folder;
}

std::map<std::string, Input> WholeProject::list() const {
  std::map<std::string, Input> inputs;
  for (Input& input : workspace::list_files({root_}, settings::walk_options(settings_)).inputs) {
    if (input.file.language != Language::List) inputs.emplace(input.file.path, std::move(input));
  }
  return inputs;
}

bool WholeProject::forget_if_stale() {
  const auto has_changed = [](const auto& file) {
    return file.second && *file.second != stamp_of(file.first);
  };
  const auto is_new = [this](const auto& file) { return !stamps_.contains(file.first); };
  if (stamps_.empty()) return false;
  if (std::ranges::none_of(stamps_, has_changed) && std::ranges::none_of(list(), is_new))
    return false;
  stamps_.clear();
  checker_.reset();
  return true;
}

std::optional<Run> WholeProject::check(const Run& part) {
  std::map<std::string, Input> inputs = list();
  for (support::FileId file = 0; file < part.files.size(); ++file) {
    const auto& [path, source] = part.files[file];
    if (!part.tallies[file].was_read || !is_source(path)) continue;
    const std::string real = workspace::real_path(path);
    inputs[real] = {.file = {real, *workspace::language_of(path)}, .stored = source};
  }
  std::vector<Input> all;
  all.reserve(inputs.size());
  for (auto& [path, input] : inputs) {
    stamps_.try_emplace(path, input.stored ? std::nullopt : std::optional(stamp_of(path)));
    all.push_back(std::move(input));
  }
  const auto is_unseen = [](const Input& one) { return !one.stored && is_source(one.file.path); };
  if (std::ranges::none_of(all, is_unseen)) return std::nullopt;
  if (!checker_) checker_ = std::make_unique<Checker>(std::vector<Input>(), settings_);
  checker_->workspace().set_inputs(std::move(all));
  return checker_->check();
}

void WholeProject::confirm(Run& part) {
  const auto is_in_doubt = [&](const support::Finding& finding) {
    return rests_on_absence(finding) && is_source(part.files[finding.file].path);
  };
  if (std::ranges::none_of(part.findings, is_in_doubt)) return;
  const std::optional<Run> whole = check(part);
  if (!whole) return;
  const auto key_of = [](const Run& run, const support::Finding& finding) {
    return std::tuple(workspace::real_path(run.files[finding.file].path),
                      finding.diagnostic.span.begin, finding.diagnostic.code);
  };
  std::map<std::tuple<std::string, std::uint32_t, std::string_view>, const Diagnostic*> confirmed;
  for (const support::Finding& finding : whole->findings) {
    if (rests_on_absence(finding)) confirmed.emplace(key_of(*whole, finding), &finding.diagnostic);
  }
  std::erase_if(part.findings, [&](const support::Finding& finding) {
    return is_in_doubt(finding) && !confirmed.contains(key_of(part, finding));
  });
  for (support::Finding& finding : part.findings) {
    if (is_in_doubt(finding)) finding.diagnostic = *confirmed.at(key_of(part, finding));
  }
}

}  // namespace schemacheck::checker
