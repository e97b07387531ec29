#include "crosscheck/declarations.hpp"

#include <algorithm>
#include <utility>

#include "support/parallel.hpp"

namespace schemacheck::crosscheck {
namespace {

std::string_view unqualified(std::string_view path) {
  const std::size_t colon = path.rfind(':');
  return colon == std::string_view::npos ? path : path.substr(colon + 1);
}

/// Whether the function's scope ends with the qualifiers of `path`.
bool is_named_by(const sources::cpp::Function& function, std::string_view path) {
  if (path == function.name) return !function.is_member;
  path.remove_suffix(function.name.size() + 2);
  for (auto scope = function.scope.rbegin(); scope != function.scope.rend(); ++scope) {
    if (unqualified(path) != *scope) return false;
    if (path == *scope) return true;
    path.remove_suffix(scope->size() + 2);
  }
  return false;
}

template <typename Map, typename Key>
std::vector<Candidate> named_by(const Map& map, const Key& key, std::string_view path) {
  std::vector<Candidate> named;
  const auto found = map.find(key);
  if (found == map.end() || found->second.size() >= sources::cpp::most_functions_of_one_name)
    return named;
  for (const Candidate& candidate : found->second) {
    if (is_named_by(*candidate.function, path)) named.push_back(candidate);
  }
  return named;
}

}  // namespace

void Declarations::search_own_files(const std::vector<BoundKernel>& kernels) {
  struct Search {
    support::FileId file;
    std::vector<const sources::KernelBinding*> bindings{};
    Functions functions{};
    std::map<const sources::KernelBinding*, sources::cpp::Function> lambdas{};
  };
  std::vector<Search> searches;
  for (const BoundKernel& kernel : kernels) {
    if (searches.empty() || searches.back().file != kernel.file) searches.push_back({kernel.file});
    searches.back().bindings.push_back(kernel.binding);
  }
  support::parallel_for(searches.size(), project_.jobs, [&](std::size_t i) {
    Search& search = searches[i];
    workspace::Source spare;
    const std::string_view text = project_.read_text(search.file, spare);
    sources::cpp::FunctionNames names;
    for (const sources::KernelBinding* binding : search.bindings) {
      names.add(unqualified(binding->kernel));
      if (!binding->is_lambda) continue;
      if (auto lambda = sources::cpp::read_lambda(text, binding->kernel_span)) {
        search.lambdas.emplace(binding, std::move(*lambda));
      }
    }
    if (!names.may_be_in(project_.files[search.file].names)) return;
    search.functions = sources::cpp::find_functions(text, names);
  });
  for (Search& search : searches) {
    for (sources::cpp::Function& found : search.functions) {
      const sources::cpp::Function& function = functions_.emplace_back(std::move(found));
      in_own_file_[{search.file, function.name}].push_back({search.file, &function});
    }
    for (auto& [binding, lambda] : search.lambdas) {
      lambdas_[binding] = {search.file, &functions_.emplace_back(std::move(lambda))};
    }
  }
}

void Declarations::search_all_files(const std::vector<const BoundKernel*>& kernels) {
  sources::cpp::FunctionNames names;
  for (const BoundKernel* kernel : kernels) names.add(unqualified(kernel->binding->kernel));
  if (names.empty()) return;
  std::vector<Functions> by_file(project_.files.size());
  support::parallel_for(by_file.size(), project_.jobs, [&](std::size_t file) {
    if (!names.may_be_in(project_.files[file].names)) return;
    workspace::Source spare;
    const std::string_view text = project_.read_text(static_cast<support::FileId>(file), spare);
    by_file[file] = sources::cpp::find_functions(text, names);
  });
  for (support::FileId file = 0; file < by_file.size(); ++file) {
    for (sources::cpp::Function& found : by_file[file]) {
      const sources::cpp::Function& function = functions_.emplace_back(std::move(found));
      in_any_file_[function.name].push_back({file, &function});
    }
  }
}

std::vector<Candidate> Declarations::candidates(const BoundKernel& kernel) const {
  if (const auto lambda = lambdas_.find(kernel.binding); lambda != lambdas_.end()) {
    return {lambda->second};
  }
  const std::string_view path = kernel.binding->kernel;
  std::vector<Candidate> found =
      named_by(in_own_file_, std::pair(kernel.file, unqualified(path)), path);
  std::vector<Candidate> foreign;
  for (const Candidate& other : named_by(in_any_file_, unqualified(path), path)) {
    if (other.file == kernel.file) continue;
    const bool is_near = index_.build_root(other.file) == index_.build_root(kernel.file);
    (is_near ? found : foreign).push_back(other);
  }
  return found.empty() ? foreign : found;
}

}  // namespace schemacheck::crosscheck
