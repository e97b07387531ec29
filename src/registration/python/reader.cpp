#include "registration/python/reader.hpp"

#include <utility>

#include "registration/python/callers.hpp"
#include "registration/python/evaluator/registrations.hpp"
#include "registration/python/names.hpp"
#include "registration/python/uses.hpp"
#include "support/parallel.hpp"

namespace schemacheck::registration::python {
namespace {

class PythonReader final : public Reader {
 public:
  PythonReader(const support::Snapshot& snapshot, Options options)
      : options_(std::move(options)),
        modules_(snapshot,
                 [this](const Symbol& global) {
                   return registrations_.operator_named(global.module->file(), global.name);
                 }),
        registrations_(modules_, options_),
        callers_(modules_, [this] { return registrations_.operator_names(); }),
        facts_(snapshot.clock(), [this](FileId file) { return read(file); }) {}

  void skim(FileId file) const override {
    registrations_.skim(file);
    static_cast<void>(modules_.index(file));
  }

  void prepare() override {
    if (std::exchange(is_prepared_, true)) return registrations_.revisit();
    // The later rounds of registrations have few files, and leave cores for the other.
    support::parallel_for(2, options_.jobs, [this](std::size_t part) {
      part == 0 ? registrations_.prepare() : callers_.prepare_first(options_.jobs);
    });
    callers_.prepare(options_.jobs);
  }

  [[nodiscard]] const Facts& facts(FileId file) const override { return facts_.get(file); }

 private:
  [[nodiscard]] Facts read(FileId file) const {
    Facts facts = registrations_.facts(file);
    add_uses(modules_, callers_, file, facts);
    if (modules_.index(file).has_directive)
      facts.directive_comments = modules_.module(file).tree().directive_comments();
    return facts;
  }

  Options options_;
  Modules modules_;
  evaluator::Registrations registrations_;
  Callers callers_;
  support::DerivedMap<FileId, Facts> facts_;
  bool is_prepared_ = false;
};

}  // namespace

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options) {
  return std::make_unique<PythonReader>(snapshot, options);
}

}  // namespace schemacheck::registration::python
