#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <schemacheck/schema.hpp>

#include "ir/body.hpp"
#include "models/models.hpp"

namespace schemacheck::analysis {

struct Kernel {
  enum class Convention : std::uint8_t {
    Plain,
    AfterFirst,  // the first parameter takes a key set or an object
    Stack,       // the first takes an array of all the arguments
  };

  const semantic::Function* function = nullptr;
  Convention convention = Convention::Plain;
  /// The flags among the template arguments that its binding gives, by position.
  std::vector<std::optional<bool>> flags{};

  /// That which takes the operator's argument, or null if it has none of its own.
  [[nodiscard]] const semantic::Parameter* parameter_for(std::size_t argument) const {
    const std::size_t at = argument + (convention == Convention::AfterFirst ? 1 : 0);
    const bool is_listed = at < function->parameters.size() && convention != Convention::Stack &&
                           function->parameters[at].kind < semantic::Parameter::Kind::Rest;
    return is_listed ? &function->parameters[at] : nullptr;
  }

  bool operator==(const Kernel&) const = default;
};

/// An operator with the kernels that run on real data.
struct Implementation {
  Schema schema;
  std::vector<Kernel> kernels{};
  std::vector<Kernel> fakes{};  // or else its Meta kernels
  bool is_whole = true;         // no binding lacks a kernel that can be followed
  bool is_generated = false;    // from a YAML file, which may list a thousand operators
};

/// What a body reaches only through the project. A `support::Derived` value may call it.
class Linker {
 public:
  virtual ~Linker() = default;

  /// The overloads that a call in `file` may mean; empty if none is known.
  [[nodiscard]] virtual std::vector<Implementation> operators(
      support::FileId file, const semantic::OperatorName& name) const = 0;
  /// The C++ functions that the project's extension modules offer as `dotted_name`, such as
  /// `pkg._C.fill`; empty if none does.
  [[nodiscard]] virtual ir::Functions exported(support::FileId file,
                                               std::string_view dotted_name) const = 0;
};

/// All that an analysis needs besides the code.
struct Environment {
  const support::Clock& clock;
  const models::Models& models;
  const Linker& linker;
};

}  // namespace schemacheck::analysis
