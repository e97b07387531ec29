#include "registration/python/evaluator/registrations.hpp"

#include <algorithm>
#include <utility>

#include "registration/python/evaluator/tasks.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// Whether the code lies in a plain function whose name stands nowhere else.
bool is_unused(const Modules& modules, const Module& module, Syntax code) {
  const Syntax top = module.tree().root().child_at(code.span().begin);
  if (!top.is(Kind::Def) || !decorators_of(top).empty()) return false;
  const std::string_view name = top[0].text();
  const std::string_view text = module.tree().text();
  return text.find(name) == text.rfind(name) &&
         std::ranges::none_of(modules.files(), [&, word = word_of(name)](FileId file) {
           const FileIndex& index = modules.index(file);
           return std::ranges::count(index.names, word) +
                      std::ranges::count(index.attributes, word) >
                  0;
         });
}

template <typename Fact>
void append_facts(std::vector<Fact>& all, const std::vector<Fact>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

class Registrations::Cache {
 public:
  Cache(const Modules& modules, const Options& options)
      : tasks(modules, options), modules_(modules) {}

  [[nodiscard]] const Facts& facts(FileId file) const { return facts_.get(file); }

  Tasks tasks;

 private:
  [[nodiscard]] std::set<FunctionId> find_followed() const {
    std::set<FunctionId> all;
    for (const auto& [file, words] : tasks.all()) {
      const std::set<FunctionId>& own = tasks.evaluation({file, words}).followed;
      all.insert(own.begin(), own.end());
    }
    return all;
  }

  [[nodiscard]] Facts find_facts(FileId file) const {
    const Evaluation* const found = tasks.evaluation(file);
    if (found == nullptr) return {};
    Facts facts = found->recorded.sure;
    for (const auto& [function, open] : found->recorded.open) {
      if (followed_.get().contains(function)) continue;
      append_facts(facts.definitions, open.definitions);
      const Module& home = modules_.module(function.first);
      const bool is_dead =
          !open.skipped.empty() && is_unused(modules_, home, home.tree().node(function.second));
      for (const Skipped& skipped : open.skipped)
        facts.skipped.emplace_back(skipped).is_unused = is_dead;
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
  const support::Clock& clock_ = modules_.snapshot().clock();
  support::Derived<std::set<FunctionId>> followed_{clock_, [this] { return find_followed(); }};
  support::DerivedMap<FileId, Facts> facts_{clock_,
                                            [this](FileId file) { return find_facts(file); }};
};

Registrations::Registrations(const Modules& modules, const Options& options)
    : cache_(std::make_unique<Cache>(modules, options)) {}

Registrations::~Registrations() = default;

void Registrations::skim(FileId file) const { cache_->tasks.skim(file); }

void Registrations::prepare() const { cache_->tasks.prepare(); }

void Registrations::revisit() const { cache_->tasks.revisit(); }

const Facts& Registrations::facts(FileId file) const { return cache_->facts(file); }

std::optional<OperatorName> Registrations::operator_named(FileId file,
                                                          std::string_view name) const {
  const Evaluation* const evaluation = cache_->tasks.evaluation(file);
  if (evaluation == nullptr) return std::nullopt;
  const auto entry = evaluation->operators.find(name);
  return entry == evaluation->operators.end() ? std::nullopt : std::optional(entry->second);
}

std::vector<std::string> Registrations::operator_names() const {
  std::vector<std::string> names;
  for (const auto& [file, words] : cache_->tasks.all()) {
    for (const auto& [name, op] : cache_->tasks.evaluation({file, words}).operators)
      names.push_back(name);
  }
  return names;
}

}  // namespace schemacheck::registration::python::evaluator
