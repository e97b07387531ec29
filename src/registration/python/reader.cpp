#include "registration/python/reader.hpp"

#include <utility>

#include "registration/python/callers.hpp"
#include "registration/python/evaluator/registrations.hpp"
#include "registration/python/evaluator/words.hpp"
#include "registration/python/executed_code.hpp"
#include "registration/python/names.hpp"
#include "registration/python/uses.hpp"

namespace schemacheck::registration::python {
namespace {

index::python::Vocabulary vocabulary_of(const models::Wrappers& wrappers) {
  index::python::Vocabulary vocabulary;
  vocabulary.add_common(evaluator::common_registering_words);
  vocabulary.add(evaluator::rare_registering_words);
  vocabulary.add(evaluator::fake_keywords);
  vocabulary.add("mutates_args schemacheck hasattr getattr AttributeError exec");
  for (const models::Wrapper& one : wrappers.functions) vocabulary.add(last_name(one.function));
  return vocabulary;
}

class PythonReader final : public Reader {
 public:
  PythonReader(const support::Snapshot& snapshot, Options options, const models::Wrappers& wrappers)
      : options_(std::move(options)),
        modules_(snapshot, wrappers, vocabulary_of(wrappers),
                 [this](const Symbol& global) { return operator_of(global); }),
        registrations_(modules_, options_),
        callers_(modules_, registrations_),
        facts_(snapshot.clock(), [this](FileId file) { return read(file); }) {}

  [[nodiscard]] const Modules& modules() const override { return modules_; }
  void skim(FileId file) const override { static_cast<void>(modules_.index(file)); }

  void prepare() override {
    registrations_.prepare(options_.jobs);
    callers_.prepare(options_.jobs);
  }

  [[nodiscard]] const Facts& facts(FileId file) const override { return facts_.get(file); }

 private:
  [[nodiscard]] std::optional<OperatorName> operator_of(const Symbol& global) const {
    const evaluator::OperatorObjects& objects = registrations_.objects(global.module->file());
    const auto found = objects.find(global.name);
    return found == objects.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] Facts read(FileId file) const {
    Facts facts = registrations_.facts(file);
    add_uses(modules_, callers_, file, facts);
    add_executed_code(modules_, file, facts);
    if (modules_.index(file).has("schemacheck"))
      facts.directive_comments = modules_.module(file).tree().directive_comments();
    return facts;
  }

  Options options_;
  Modules modules_;
  evaluator::Registrations registrations_;
  Callers callers_;
  support::DerivedMap<FileId, Facts> facts_;
};

}  // namespace

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options) {
  return std::make_unique<PythonReader>(snapshot, options, models::Wrappers(options.models));
}

}  // namespace schemacheck::registration::python
