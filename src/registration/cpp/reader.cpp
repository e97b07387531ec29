#include "registration/cpp/reader.hpp"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "registration/cpp/callers.hpp"
#include "registration/cpp/openers.hpp"
#include "registration/cpp/visitor.hpp"
#include "support/parallel.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::cpp {
namespace {

class CppReader final : public Reader {
 public:
  CppReader(const support::Snapshot& snapshot, Options options)
      : snapshot_(snapshot),
        options_(std::move(options)),
        files_(snapshot),
        symbols_(files_),
        openers_(snapshot.clock(), [this] { return find_openers(files_); }),
        classes_(snapshot.clock(), [this] { return find_classes(); }),
        filled_(snapshot.clock(), [this] { return find_filled_parameters(); }),
        in_blocks_(snapshot.clock(), [this](FileId file) { return read(file, {}); }),
        with_loose_(snapshot.clock(), [this](FileId file) { return read_with_loose(file); }) {}

  [[nodiscard]] const Symbols& symbols() const override { return symbols_; }

  void skim(FileId file) const override { static_cast<void>(files_.index().directives(file)); }

  void prepare() override {
    const std::vector<FileId>& all = files_.index().files();
    support::parallel_for(all.size(), options_.jobs, [&](std::size_t i) {
      static_cast<void>(files_.index().may_register(all[i]));
    });
  }

  [[nodiscard]] const Facts& facts(FileId file) const override {
    const FileFacts& found = in_blocks_.get(file);
    if (found.parameters.empty()) return found.facts;
    const std::optional<Facts>& more = with_loose_.get(file);
    return more ? *more : found.facts;
  }

 private:
  void visit(Walk& walk, FileId file) const {
    const std::string_view text = snapshot_.text(file);
    if (files_.index().may_register(file) || support::contains_any(text, walk.openers)) {
      walk.torch = options_.torch_for(file);
      Visitor(walk, file, {0, static_cast<std::uint32_t>(text.size())}).read();
    }
  }

  [[nodiscard]] FileFacts read(FileId file, ParameterSet loose_parameters) const {
    const auto class_names = [this, file](const std::string& type) {
      return name_of_class(file, type);
    };
    Walk walk{symbols_, openers_.get(), class_names, std::move(loose_parameters)};
    visit(walk, file);
    const DirectiveIndex& signs = files_.index().directives(file);
    if (signs.may_look_up) add_callers(symbols_, file, walk.found.facts);
    if (signs.names_autograd_context) add_autograd_functions(symbols_, file, walk.found.facts);
    if (signs.has_directive_comments) {
      walk.found.facts.directive_comments = find_directive_comments(files_.directives(file).source);
    }
    return std::move(walk.found);
  }

  /// A function that takes a library belongs to the blocks that call it. Only if there is none is
  /// it read with its own file.
  [[nodiscard]] std::optional<Facts> read_with_loose(FileId file) const {
    const FileFacts& own = in_blocks_.get(file);
    ParameterSet loose = own.parameters;
    std::erase_if(loose, [&](const auto& parameter) {
      return own.filled_parameters.contains(parameter) || filled_.get().contains(parameter);
    });
    return loose.empty() ? std::nullopt : std::optional(read(file, std::move(loose)).facts);
  }

  [[nodiscard]] ParameterSet find_filled_parameters() const {
    ParameterSet filled;
    for (const FileId file : files_.tree().files()) {
      const ParameterSet& its = in_blocks_.get(file).filled_parameters;
      filled.insert(its.begin(), its.end());
    }
    return filled;
  }

  [[nodiscard]] std::string name_of_class(FileId user, const std::string& type) const {
    std::set<std::string> names;
    for (const CustomClass& one : classes_.get()) {
      if (one.type == type && files_.tree().closeness(user, one.file) >= 0) names.insert(one.name);
    }
    return names.size() == 1 ? *names.begin() : "";
  }

  [[nodiscard]] std::vector<CustomClass> find_classes() const {
    Walk walk{symbols_, openers_.get()};
    for (const FileId file : files_.tree().files()) {
      visit(walk, file);
    }
    return std::move(walk.found.classes);
  }

  const support::Snapshot& snapshot_;
  Options options_;
  Files files_;
  Symbols symbols_;
  support::Derived<Openers> openers_;
  support::Derived<std::vector<CustomClass>> classes_;
  support::Derived<ParameterSet> filled_;
  support::DerivedMap<FileId, FileFacts> in_blocks_;
  support::DerivedMap<FileId, std::optional<Facts>> with_loose_;
};

}  // namespace

std::unique_ptr<Reader> make_reader(const support::Snapshot& snapshot, const Options& options) {
  return std::make_unique<CppReader>(snapshot, options);
}

}  // namespace schemacheck::registration::cpp
