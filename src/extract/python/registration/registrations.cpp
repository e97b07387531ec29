#include "extract/python/registration/registrations.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "extract/python/import_paths.hpp"
#include "extract/python/modules.hpp"
#include "extract/python/registration/evaluation.hpp"
#include "extract/python/registration/words.hpp"
#include "support/parallel.hpp"

namespace schemacheck::extract::python::registration {
namespace {

/// Of wrappers around wrappers and re-exports, each in another file.
constexpr int max_import_rounds = 16;

/// A file, with the words by which it reaches the registering code of others.
struct Task {
  FileId file = 0;
  Names words{};

  friend bool operator==(const Task&, const Task&) = default;
};

}  // namespace
}  // namespace schemacheck::extract::python::registration

template <>
struct std::hash<schemacheck::extract::python::registration::Task> {
  std::size_t operator()(const schemacheck::extract::python::registration::Task& task) const {
    return task.file;
  }
};

namespace schemacheck::extract::python::registration {
namespace {

/// What a file lets its importers register through, and the words that this needs in turn.
struct Offer {
  Names names;
  Names words;
};

/// Tells by spelling which files may take up an offer, so that no other's imports are resolved.
class Spellings {
 public:
  Spellings(const ImportPaths& paths, const std::map<FileId, Offer>& offers) {
    for (const auto& [file, offer] : offers) {
      modules_.insert(word_of(paths.module_name(file)));
      for (const std::string& name : offer.names) names_.insert(word_of(name));
    }
  }

  [[nodiscard]] bool may_be_imported_by(const Sketch& sketch) const {
    const bool is_any_module = modules_.contains(word_of(""));
    return sketch.has_star ||
           std::ranges::any_of(sketch.names, [&](Word name) { return names_.contains(name); }) ||
           std::ranges::any_of(sketch.modules, [&](Word module) {
             return is_any_module || modules_.contains(module);
           });
  }

 private:
  Words names_;
  Words modules_;
};

/// Whether the code lies in a plain function whose name stands nowhere else.
bool is_unused(const Modules& modules, const Module& module, Syntax code) {
  const Syntax top = module.tree().root().child_at(code.span().begin);
  if (!top.is(Kind::Def) || !decorators_of(top).empty()) return false;
  const std::string_view name = top[0].text();
  const std::string_view text = module.tree().text();
  return text.find(name) == text.rfind(name) &&
         std::ranges::none_of(modules.files(), [&, word = word_of(name)](FileId file) {
           const Sketch& sketch = modules.sketch(file);
           return std::ranges::count(sketch.names, word) + std::ranges::count(sketch.attributes, word) > 0;
         });
}

template <typename Fact>
void append_facts(std::vector<Fact>& all, const std::vector<Fact>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

class Registrations::Cache {
 public:
  Cache(const Modules& modules, const Options& options) : modules_(modules), options_(options) {}

  void skim(FileId file) const { static_cast<void>(is_seed_.get(file)); }
  /// A `Derived` value may use no threads, so `tasks_` finds their work done.
  void prepare() const {
    static_cast<void>(find_tasks(options_.jobs));
    keep_tasks();
  }
  void revisit() const {
    support::parallel_for(known_.size(), options_.jobs, [this](std::size_t index) {
      static_cast<void>(registrars_.get(known_[index]));
    });
    keep_tasks();
  }

  [[nodiscard]] const Facts& facts(FileId file) const { return facts_.get(file); }

  /// Null if the file cannot register.
  [[nodiscard]] const Evaluation* evaluation(FileId file) const {
    const std::optional<Task>& task = task_.get(file);
    return task ? &evaluations_.get(*task) : nullptr;
  }

  [[nodiscard]] std::vector<std::string> operator_names() const {
    std::vector<std::string> names;
    for (const auto& [file, words] : tasks_.get()) {
      for (const auto& [name, op] : evaluations_.get({file, words}).operators)
        names.push_back(name);
    }
    return names;
  }

 private:
  using Tasks = std::map<FileId, Names>;

  void keep_tasks() const {
    known_.clear();
    for (const auto& [file, words] : tasks_.get()) known_.push_back({file, words});
  }

  /// The files that register by themselves, then those that import what they offer, until no more
  /// are found.
  [[nodiscard]] Tasks find_tasks(unsigned jobs) const {
    const std::span<const FileId> files = modules_.files();
    std::vector<std::optional<Names>> wanted(files.size());
    support::parallel_for(files.size(), jobs, [&](std::size_t index) {
      if (is_seed_.get(files[index])) wanted[index].emplace();
    });
    Tasks tasks;
    std::map<FileId, Offer> offers;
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
  static bool offer(std::map<FileId, Offer>& offers, FileId file, Offer more) {
    if (more.names.empty()) return false;
    Offer& own = offers[file];
    const std::size_t before = own.names.size() + own.words.size();
    own.names.merge(more.names);
    own.words.merge(more.words);
    return own.names.size() + own.words.size() != before;
  }

  /// Hands the offers on through `import *`, and gives each file the words that it imports.
  void spread(std::map<FileId, Offer>& offers, std::vector<std::optional<Names>>& wanted,
              unsigned jobs) const {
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
      if (!spellings.may_be_imported_by(modules_.sketch(files[index]))) return;
      for (const ImportedName& imported : modules_.imports(files[index])) {
        const auto source = offers.find(imported.file);
        if (source != offers.end()) take(source->second, imported, files[index], wanted[index]);
      }
    });
  }

  void take(const Offer& offered, const ImportedName& imported, FileId file,
            std::optional<Names>& words) const {
    for (const std::string& name : offered.names) {
      const bool is_module = imported.name.empty() || imported.name == "*";
      if (is_module ? !mentions_.get({file, {name}}) : imported.name != name) continue;
      if (!words) words.emplace();
      if (!is_registering_word(name)) words->insert(name);
      words->insert(offered.words.begin(), offered.words.end());
    }
  }

  [[nodiscard]] std::vector<FileId> find_starring() const {
    std::vector<FileId> starring;
    std::ranges::copy_if(modules_.files(), std::back_inserter(starring),
                         [&](FileId file) { return modules_.sketch(file).has_star; });
    return starring;
  }

  [[nodiscard]] std::optional<Task> find_task(FileId file) const {
    const Tasks& tasks = tasks_.get();
    if (const auto task = tasks.find(file); task != tasks.end()) return Task{file, task->second};
    // A neighbour of the run's files may still hold an operator that they call.
    return is_seed_.get(file) ? std::optional(Task{file}) : std::nullopt;
  }

  [[nodiscard]] std::set<FunctionId> find_followed() const {
    std::set<FunctionId> all;
    for (const auto& [file, words] : tasks_.get()) {
      const std::set<FunctionId>& own = evaluations_.get({file, words}).followed;
      all.insert(own.begin(), own.end());
    }
    return all;
  }

  [[nodiscard]] Facts find_facts(FileId file) const {
    const Evaluation* const found = evaluation(file);
    if (found == nullptr) return {};
    Facts facts = found->recorded.sure;
    for (const auto& [function, open] : found->recorded.open) {
      if (followed_.get().contains(function)) continue;
      append_facts(facts.definitions, open.definitions);
      for (Skipped skipped : open.skipped) {
        const Module& home = modules_.module(function.first);
        skipped.is_unused = is_unused(modules_, home, home.tree().node(function.second));
        facts.skipped.push_back(std::move(skipped));
      }
      append_facts(facts.libraries, open.libraries);
      append_facts(facts.bindings, open.bindings);
    }
    std::ranges::stable_sort(facts.definitions, {},
                             [](const Definition& one) { return one.statement.span.begin; });
    std::ranges::stable_sort(facts.skipped, {},
                             [](const Skipped& one) { return one.where.span.begin; });
    return facts;
  }

  const Modules& modules_;
  const Options& options_;
  mutable std::vector<Task> known_;  // as of the latest run
  const support::Clock& clock_ = modules_.snapshot().clock();
  support::DerivedMap<FileId, bool> is_seed_{
      clock_,
      [this](FileId file) { return may_register_alone(modules_.snapshot().text(file), options_); }};
  support::DerivedMap<Task, bool> mentions_{
      clock_,
      [this](const Task& task) { return modules_.mentions(task.file, *task.words.begin()); }};
  support::DerivedMap<Task, Evaluation> evaluations_{clock_, [this](const Task& task) {
                                                       return evaluate_file(modules_, task.file,
                                                                            options_, task.words);
                                                     }};
  support::DerivedMap<Task, Names> registrars_{
      clock_, [this](const Task& task) { return evaluations_.get(task).registrars; }};
  support::Derived<std::vector<FileId>> starring_{clock_, [this] { return find_starring(); }};
  support::Derived<Tasks> tasks_{clock_, [this] { return find_tasks(1); }};
  support::DerivedMap<FileId, std::optional<Task>> task_{
      clock_, [this](FileId file) { return find_task(file); }};
  support::Derived<std::set<FunctionId>> followed_{clock_, [this] { return find_followed(); }};
  support::DerivedMap<FileId, Facts> facts_{clock_,
                                            [this](FileId file) { return find_facts(file); }};
};

Registrations::Registrations(const Modules& modules, const Options& options)
    : cache_(std::make_unique<Cache>(modules, options)) {}

Registrations::~Registrations() = default;

void Registrations::skim(FileId file) const { cache_->skim(file); }

void Registrations::prepare() const { cache_->prepare(); }

void Registrations::revisit() const { cache_->revisit(); }

const Facts& Registrations::facts(FileId file) const { return cache_->facts(file); }

std::optional<OperatorName> Registrations::operator_named(FileId file,
                                                          std::string_view name) const {
  const Evaluation* const evaluation = cache_->evaluation(file);
  if (evaluation == nullptr) return std::nullopt;
  const auto entry = evaluation->operators.find(name);
  return entry == evaluation->operators.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<std::string> Registrations::operator_names() const { return cache_->operator_names(); }

}  // namespace schemacheck::extract::python::registration
