#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "analysis/environment.hpp"
#include "project/model.hpp"

namespace schemacheck::project {

/// Answers from the latest model, so that what is derived from the answers outlives a run.
class Linker final : public analysis::Linker {
 public:
  /// `read_facts` makes the asking value depend on a file's facts, which own its functions.
  Linker(const support::Clock& clock, std::function<void(FileId)> read_facts);

  /// Called before each run's rules. `model` must live until the next call, or the last question.
  /// If it gives true, the change of `answers` must be announced.
  bool link(const Model& model);
  [[nodiscard]] support::Watched& answers() { return answers_; }

  [[nodiscard]] std::vector<analysis::Implementation> operators(
      FileId file, const registration::OperatorName& name) const override;
  [[nodiscard]] std::vector<const semantic::Function*> exported(
      FileId file, std::string_view dotted_name) const override;

 private:
  std::function<void(FileId)> read_facts_;
  const Model* model_ = nullptr;
  std::unordered_map<std::string_view, std::vector<const Named<registration::Export>*>> exports_;
  /// For each last name, all that its answers come from, to tell whether they have changed.
  std::unordered_map<std::string, std::string> accounts_;
  support::Watched answers_;
  support::DerivedMap<std::string, std::string> account_;  // so that other names do not matter
};

}  // namespace schemacheck::project
