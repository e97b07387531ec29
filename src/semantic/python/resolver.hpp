#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

/// Answers one question about what something stands for, within limits.
class Resolver {
 public:
  explicit Resolver(const Modules& modules) : modules_(modules) {}

  Symbols expression(const Module& module, Syntax node);
  Symbols member(const Symbol& owner, std::string_view name);

  [[nodiscard]] unsigned steps() const { return steps_; }

 private:
  static constexpr unsigned max_steps = 1000;
  static constexpr std::size_t max_chain = 64;

  /// A question that is being answered, so that a cycle is seen.
  using Question = std::pair<const void*, std::string_view>;

  /// Nothing for a cycle, and unknown past a limit.
  template <typename Answer>
  Symbols once(Question question, const Answer& answer);

  Symbols members(const Symbols& owners, std::string_view name);
  Symbols assigned(const Module& module, const Scope& scope,
                   std::span<const Assignment* const> assignments);
  Symbols assigned(const Module& module, const Assignment& assignment);
  Symbols name(const Module& module, std::string_view name, Syntax place);
  Symbols global(const Module* binder, std::string_view name);
  Symbols class_member(const Symbol& owner, std::string_view name);
  Symbols instance_member(const Symbol& self, std::string_view name);

  Symbols call(const Module& module, Syntax node);
  Symbol fetched(const Symbol& function, Syntax call);
  Symbols through_forwarder(const Symbol& function);
  std::optional<std::string> constant_text(const Module& module, Syntax node);

  const Modules& modules_;
  std::vector<Question> open_;
  std::vector<std::pair<Syntax, Syntax>> arguments_;  // parameters, with the strings they are given
  unsigned steps_ = 0;
  unsigned nested_texts_ = 0;
};

}  // namespace schemacheck::semantic::python
