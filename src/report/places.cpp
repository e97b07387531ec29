#include "report/places.hpp"

#include <fmt/format.h>

#include "workspace/checkout.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::report {
namespace {

/// The path from the repository's root. The current folder's repository is tried first, since the
/// file may be in a submodule of it.
std::string path_in_repository(const std::string& path) {
  if (path == "-") return path;
  const std::string real = workspace::real_path(path);
  for (const std::string& folder : {workspace::real_path("."), workspace::parent_of(real)}) {
    const std::optional<std::string> root = workspace::Checkout::root_above(folder);
    if (root && real.starts_with(*root + '/')) return real.substr(root->size() + 1);
  }
  return path;
}

}  // namespace

std::string Place::name() const { return fmt::format("{}:{}:{}", path, begin.line, begin.column); }

Place Places::locate(support::FileId file, Span span) {
  auto known = located_.find(file);
  if (known == located_.end()) {
    const auto& [path, source] = files_[file];
    Located first{is_for_forge_ ? path_in_repository(path) : path, workspace::Locator(source)};
    known = located_.emplace(file, std::move(first)).first;
  }
  auto& [path, locator] = known->second;
  return {path, locator.locate(span.begin), locator.locate(span.end)};
}

FilePlace Places::copy(support::Location where) {
  const auto [path, begin, end] = locate(where.file, where.span);
  return {std::string(path), begin.line, begin.column,
          end.line,          end.column, {begin.offset, end.offset}};
}

std::string Places::describe(const support::Related& related) {
  return fmt::format("{}: {}", locate(related.file, related.span).name(), related.message);
}

}  // namespace schemacheck::report
