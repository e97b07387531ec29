#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <schemacheck/parse.hpp>

#include "project/namespaces.hpp"
#include "project/project.hpp"
#include "project/unsure_names.hpp"

namespace schemacheck::project {

/// Operators that are defined elsewhere.
struct Registry {
  std::vector<Operator> operators;
  std::vector<QualifiedName> unread;  // with `*` for anything
};

/// The `Project` of one run, made from the facts of its files.
class Model final : public Project {
 public:
  /// All of these must outlive the model.
  struct Parts {
    const support::Snapshot& snapshot;
    const Layout& layout;
    const BuildNames& build_names;
    const Analyses& analyses;
    PythonCode python;
    const Registry& registry;
    std::function<ParseResult(FileId unit, const registration::Definition&, TorchRange)> parse;
    TorchRange torch;
    bool is_whole = false;
  };

  /// A definition with the verdict on its schema.
  struct Parsed : Sourced<registration::Definition> {
    ParseResult result;
    Namespace library;
  };

  /// `units` are in file order. What several of them give for one place is kept once.
  Model(std::vector<Sourced<registration::Facts>> units, Parts parts);

  [[nodiscard]] const std::set<std::string>& failures() const { return namespaces_.failures(); }
  [[nodiscard]] Purpose purpose(FileId file) const { return parts_.layout.purpose(file); }
  [[nodiscard]] const std::optional<Requirement>& requirement(FileId file) const {
    return parts_.layout.requirement(file);
  }
  /// Whether a test of PyTorch's release may decide if the file is imported or compiled.
  [[nodiscard]] bool may_depend_on_release(FileId file) const;
  /// Parses a schema again, for more releases than `torch()` has.
  [[nodiscard]] ParseResult parse_for(const Parsed& parsed, TorchRange releases) const {
    return parts_.parse(parsed.unit, *parsed.fact, releases);
  }
  [[nodiscard]] const std::deque<Parsed>& definitions() const { return definitions_; }
  [[nodiscard]] std::span<const Named<registration::Skipped>> skipped() const override {
    return skipped_;
  }
  [[nodiscard]] std::span<const Named<registration::Export>> exports() const { return exports_; }

  [[nodiscard]] TorchRange torch() const override { return parts_.torch; }
  [[nodiscard]] std::span<const Operator> operators() const override { return operators_; }
  [[nodiscard]] std::span<const Operator> in(const Namespace& space) const override;
  [[nodiscard]] std::span<const Operator> overloads(const Namespace& space,
                                                    std::string_view base) const override;
  [[nodiscard]] std::span<const Operator> find(const QualifiedName& name) const override;
  [[nodiscard]] std::span<const Binding> bindings() const override { return bindings_; }
  [[nodiscard]] std::span<const Use> uses() const override { return uses_; }
  [[nodiscard]] std::span<const Use* const> uses_of(const QualifiedName& name) const override;
  [[nodiscard]] std::span<const Library> libraries() const override { return libraries_; }
  [[nodiscard]] std::span<const Sourced<registration::Facts>> units() const override {
    return units_;
  }
  [[nodiscard]] bool could_define(const QualifiedName& name) const override;
  [[nodiscard]] bool is_hinted_at(const QualifiedName& name) const override;
  [[nodiscard]] bool could_define_overload(const Namespace& space,
                                           std::string_view base) const override;
  [[nodiscard]] bool is_in_registry(const Namespace& space) const override {
    return registry_spaces_.contains(space);
  }
  [[nodiscard]] bool is_whole() const override { return parts_.is_whole; }
  [[nodiscard]] QualifiedName resolve(FileId unit,
                                      const registration::OperatorName& name) const override;
  [[nodiscard]] std::string_view sub_project(FileId file) const override;
  [[nodiscard]] bool stands_alone(FileId file) const override {
    return parts_.layout.is_test_or_example(file);
  }
  [[nodiscard]] const BuildMention& in_build(FileId file) const override {
    return parts_.layout.in_build(file);
  }
  [[nodiscard]] const PythonCode& python() const override { return parts_.python; }
  [[nodiscard]] const Analyses& analyses() const override { return parts_.analyses; }

 private:
  void add_definitions();
  void add_unread();
  void index_operators();
  void add_bindings();
  void add_other_facts();

  std::vector<Sourced<registration::Facts>> units_;
  Parts parts_;
  Namespaces namespaces_;
  std::deque<Parsed> definitions_;
  std::vector<Operator> operators_;
  std::vector<Named<registration::Skipped>> skipped_;
  std::vector<Named<registration::Export>> exports_;  // the namespace of each is its module's name
  std::vector<Binding> bindings_;
  std::vector<Use> uses_;
  std::vector<const Use*> uses_by_name_;
  std::vector<Library> libraries_;
  UnsureNames unsure_;
  std::set<Namespace> registry_spaces_;
  /// The namespaces in which a sub-project defines each name.
  std::map<std::pair<std::string_view, std::string_view>, std::set<Namespace>> homes_;
};

}  // namespace schemacheck::project
