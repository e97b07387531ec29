#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "registration/python/modules.hpp"

namespace schemacheck::registration::python {

/// Answers one question about what something stands for, within limits.
class Resolver {
 public:
  explicit Resolver(const Modules& modules) : modules_(modules) {}

  Meanings expression(const Module& module, Syntax node);
  Meanings name(const Module& module, std::string_view name, Syntax place);
  Meanings member(const Meaning& owner, std::string_view name);
  Meanings imported(const Module& module, Syntax statement, Syntax alias);

  [[nodiscard]] unsigned steps() const { return steps_; }

 private:
  static constexpr unsigned max_steps = 1000;
  static constexpr std::size_t max_chain = 64;

  /// A question that is being answered, so that a cycle is seen.
  using Question = std::pair<const void*, std::string_view>;

  /// Nothing for a cycle, and unknown past a limit.
  template <typename Answer>
  Meanings once(Question question, const Answer& answer);

  Meanings members(const Meanings& owners, std::string_view name);
  Meanings assigned(const Module& module, const Scope& scope,
                    std::span<const Assignment* const> assignments);
  Meanings assigned(const Module& module, const Assignment& assignment);
  Meanings global(FileId file, std::string_view name);
  Meanings starred(const Module& module, std::string_view name);
  Meanings unbound(const Module& module, std::string_view name);
  Meanings class_member(const Meaning& owner, std::string_view name);
  Meanings instance_member(const Meaning& self, std::string_view name);

  // resolve_calls.cpp
  Meanings call(const Module& module, Syntax node);
  Meaning fetched(const Meaning& function, Syntax call);
  Meanings through_forwarder(const Meaning& function);
  std::optional<std::string_view> constant_text(const Module& module, Syntax node);

  const Modules& modules_;
  std::vector<Question> open_;
  std::vector<std::pair<Syntax, Syntax>> arguments_;  // parameters, with the strings they are given
  unsigned steps_ = 0;
};

}  // namespace schemacheck::registration::python
