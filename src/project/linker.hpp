#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "project/callees.hpp"
#include "project/model.hpp"

namespace schemacheck::project {

/// Answers from the latest model, so that what is derived from the answers outlives a run.
class Linker final : public Callees {
 public:
  /// `read_facts` makes the asking value depend on a file's facts, which own its functions.
  explicit Linker(std::function<void(FileId)> read_facts) : read_facts_(std::move(read_facts)) {}

  /// Called before each run's rules. `model` must live until the next call, or the last question.
  /// If it gives true, the change of `answers` must be announced.
  bool link(const Model& model);
  [[nodiscard]] support::Watched& answers() { return answers_; }

  [[nodiscard]] std::vector<const Operator*> operators(
      FileId file, const extract::OperatorName& name) const override;
  [[nodiscard]] std::vector<const extract::Function*> exported(
      FileId file, std::string_view dotted_name) const override;

 private:
  std::function<void(FileId)> read_facts_;
  const Model* model_ = nullptr;
  std::unordered_map<std::string_view, std::vector<const Named<extract::Export>*>> exports_;
  std::string linked_;  // all that the answers come from, to tell whether they have changed
  support::Watched answers_;
};

}  // namespace schemacheck::project
