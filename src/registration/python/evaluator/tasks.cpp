#include "registration/python/evaluator/tasks.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "registration/python/evaluator/words.hpp"
#include "semantic/python/import_paths.hpp"
#include "support/parallel.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// Of wrappers around wrappers and re-exports, each in another file.
constexpr int max_import_rounds = 16;

}  // namespace

/// Tells by spelling which files may take up an offer, so that no other's imports are resolved.
class Tasks::Spellings {
 public:
  Spellings(const ImportPaths& paths, const Offers& offers) {
    for (const auto& [file, offer] : offers) {
      modules_.insert(word_of(paths.module_name(file)));
      for (const std::string& name : offer.names) names_.insert(word_of(name));
    }
  }

  [[nodiscard]] bool may_be_imported_by(const FileIndex& index) const {
    const bool is_any_module = modules_.contains(word_of(""));
    return index.has_star ||
           std::ranges::any_of(index.names, [&](Word name) { return names_.contains(name); }) ||
           std::ranges::any_of(index.modules, [&](Word module) {
             return is_any_module || modules_.contains(module);
           });
  }

 private:
  Words names_;
  Words modules_;
};

Tasks::Tasks(const Modules& modules, const Options& options)
    : modules_(modules),
      options_(options),
      is_seed_(modules.snapshot().clock(),
               [this](FileId file) {
                 return may_register_alone(modules_.snapshot().text(file), options_);
               }),
      mentions_(
          modules.snapshot().clock(),
          [this](const Task& task) { return modules_.mentions(task.file, *task.words.begin()); }),
      evaluations_(modules.snapshot().clock(),
                   [this](const Task& task) {
                     return evaluate_file(modules_, task.file, options_, task.words);
                   }),
      registrars_(modules.snapshot().clock(),
                  [this](const Task& task) { return evaluation(task).registrars; }),
      starring_(modules.snapshot().clock(), [this] { return find_starring(); }),
      all_(modules.snapshot().clock(), [this] { return find_all(1); }),
      by_file_(modules.snapshot().clock(), [this](FileId file) { return find_task(file); }) {}

// A `Derived` value may use no threads, so `all_` finds their work done.
void Tasks::prepare() const {
  static_cast<void>(find_all(options_.jobs));
  keep_tasks();
}

void Tasks::revisit() const {
  support::parallel_for(known_.size(), options_.jobs, [this](std::size_t index) {
    static_cast<void>(registrars_.get(known_[index]));
  });
  keep_tasks();
}

const Evaluation* Tasks::evaluation(FileId file) const {
  const std::optional<Task>& task = by_file_.get(file);
  return task ? &evaluation(*task) : nullptr;
}

void Tasks::keep_tasks() const {
  known_.clear();
  for (const auto& [file, words] : all()) known_.push_back({file, words});
}

Tasks::WordsByFile Tasks::find_all(unsigned jobs) const {
  const std::span<const FileId> files = modules_.files();
  std::vector<std::optional<Names>> wanted(files.size());
  support::parallel_for(files.size(), jobs, [&](std::size_t index) {
    if (is_seed_.get(files[index])) wanted[index].emplace();
  });
  WordsByFile tasks;
  Offers offers;
  for (int round = 0; round < max_import_rounds; ++round) {
    std::vector<Task> changed;
    for (std::size_t index = 0; index < files.size(); ++index) {
      const std::optional<Names>& words = wanted[index];
      if (words && (!tasks.contains(files[index]) || tasks[files[index]] != *words)) {
        changed.push_back({files[index], tasks[files[index]] = *words});
      }
    }
    support::parallel_for(changed.size(), jobs, [&](std::size_t index) {
      static_cast<void>(registrars_.get(changed[index]));
    });
    bool has_grown = false;
    for (const Task& task : changed) {
      has_grown = offer(offers, task.file, {registrars_.get(task), task.words}) || has_grown;
    }
    if (!has_grown) break;
    spread(offers, wanted, jobs);
  }
  return tasks;
}

/// Whether the file now offers more.
bool Tasks::offer(Offers& offers, FileId file, Offer more) {
  if (more.names.empty()) return false;
  Offer& own = offers[file];
  const std::size_t before = own.names.size() + own.words.size();
  own.names.merge(more.names);
  own.words.merge(more.words);
  return own.names.size() + own.words.size() != before;
}

/// Hands the offers on through `import *`, and gives each file the words that it imports.
void Tasks::spread(Offers& offers, std::vector<std::optional<Names>>& wanted, unsigned jobs) const {
  const std::span<const FileId> files = modules_.files();
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const FileId file : starring_.get()) {
      for (const ImportedName& imported : modules_.imports(file)) {
        const auto source = offers.find(imported.file);
        if (imported.local == "*" && source != offers.end())
          has_grown = offer(offers, file, source->second) || has_grown;
      }
    }
  }
  const Spellings spellings(modules_.paths(), offers);
  support::parallel_for(files.size(), jobs, [&](std::size_t index) {
    if (!spellings.may_be_imported_by(modules_.index(files[index]))) return;
    for (const ImportedName& imported : modules_.imports(files[index])) {
      const auto source = offers.find(imported.file);
      if (source != offers.end()) take(source->second, imported, files[index], wanted[index]);
    }
  });
}

void Tasks::take(const Offer& offered, const ImportedName& imported, FileId file,
                 std::optional<Names>& words) const {
  for (const std::string& name : offered.names) {
    const bool is_module = imported.name.empty() || imported.name == "*";
    if (is_module ? !mentions_.get({file, {name}}) : imported.name != name) continue;
    if (!words) words.emplace();
    if (!is_registering_word(name)) words->insert(name);
    words->insert(offered.words.begin(), offered.words.end());
  }
}

std::vector<FileId> Tasks::find_starring() const {
  std::vector<FileId> starring;
  std::ranges::copy_if(modules_.files(), std::back_inserter(starring),
                       [&](FileId file) { return modules_.index(file).has_star; });
  return starring;
}

std::optional<Task> Tasks::find_task(FileId file) const {
  const WordsByFile& tasks = all();
  if (const auto task = tasks.find(file); task != tasks.end()) return Task{file, task->second};
  // A neighbour of the run's files may still hold an operator that they call.
  return is_seed_.get(file) ? std::optional(Task{file}) : std::nullopt;
}

}  // namespace schemacheck::registration::python::evaluator
