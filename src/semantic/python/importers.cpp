#include "semantic/python/importers.hpp"

#include "index/switch.hpp"
#include "support/parallel.hpp"

namespace schemacheck::semantic::python {
namespace {

/// Neither the resolver nor the evaluator follows a name through more files.
constexpr int max_import_depth = 256;

}  // namespace

Importers::Importers(const Modules& modules, std::function<bool(FileId)> is_seed,
                     std::function<Exports(const Importer&)> exports)
    : modules_(modules),
      is_seed_(std::move(is_seed)),
      exports_(modules.snapshot().clock(), std::move(exports)),
      all_(modules.snapshot().clock(), [this] { return find_all(1); }),
      by_file_(modules.snapshot().clock(), [this](FileId file) { return find(file); }) {}

void Importers::prepare(unsigned jobs) {
  work_out(latest_ ? *latest_ : find_all(jobs), jobs);
  latest_ = all();
}

void Importers::work_out(const std::vector<Importer>& importers, unsigned jobs) const {
  support::parallel_for(importers.size(), jobs, [&](std::size_t index) {
    static_cast<void>(exports_.get(importers[index]));
  });
}

std::vector<Importer> Importers::find_all(unsigned jobs) const {
  std::map<FileId, Names> found;
  std::map<Word, Names> exported;  // each name with those that it implies
  std::vector<Importer> worklist;
  for (const FileId file : modules_.files()) {
    if (is_seed_(file)) worklist.push_back({file, found[file]});
  }
  for (int depth = 0; !worklist.empty() && depth < max_import_depth; ++depth) {
    work_out(worklist, jobs);
    Words changed;
    for (const Importer& importer : std::exchange(worklist, {})) {
      const Exports& exports = exports_.get(importer);
      for (const Word name : exports.names) {
        Names& implied = exported[name];
        const std::size_t before = implied.size();
        implied.insert(name);
        implied.insert(exports.implied.begin(), exports.implied.end());
        if (implied.size() != before) changed.insert(name);
      }
    }
    for (const FileId file : changed.empty() ? std::span<const FileId>() : modules_.files()) {
      const FileIndex& index = modules_.index(file);
      if (!index.has_any(changed)) continue;
      Names& names = found[file];
      const std::size_t before = names.size();
      for (const Word word : index.words) {
        if (changed.contains(word)) names.insert(exported[word].begin(), exported[word].end());
      }
      if (names.size() != before) worklist.push_back({file, names});
    }
  }
  std::vector<Importer> all;
  all.reserve(found.size());
  for (auto& [file, names] : found) all.push_back({file, std::move(names)});
  return all;
}

std::optional<Importer> Importers::find(FileId file) const {
  const auto found = std::ranges::lower_bound(all(), file, {}, &Importer::file);
  if (found != all().end() && found->file == file) return *found;
  // A neighbour of the run's files may still hold an operator that they call.
  return index::is_off() || is_seed_(file) ? std::optional(Importer{file}) : std::nullopt;
}

}  // namespace schemacheck::semantic::python
