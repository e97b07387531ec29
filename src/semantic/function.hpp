#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "semantic/branches.hpp"
#include "support/language.hpp"
#include "support/location.hpp"

namespace schemacheck::semantic {

using support::Location;

/// A C++ type or a Python hint.
struct DeclaredType {
  std::string spelling{};  // as written, for messages; empty if there is none
  Location where{};
  /// In C++, with aliases resolved and without the outer `const` and `&`.
  std::string resolved{};
  bool is_reference = false;
  bool is_pointer = false;
  bool is_const = false;  // what it refers or points to, or else the value itself
};

struct Parameter {
  enum class Kind : std::uint8_t {
    PositionalOnly,  // as all are in C++
    Positional,
    KeywordOnly,
    Rest,  // `*args`, or a pack
    KeywordRest,
  };

  std::string name{};
  Location where{};
  Kind kind = Kind::PositionalOnly;
  bool has_default = false;
  DeclaredType type{};
};

/// A function of C++, CUDA, Python or Triton.
class Function {
 public:
  Function() = default;
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;
  virtual ~Function() = default;

  /// Unlike its address, no other function ever has it.
  const std::uint64_t serial = ++count;
  std::string name;
  Location where;             // of the name
  Location parameters_where;  // of the list, without its parentheses
  support::Language language = support::Language::Cpp;
  std::vector<Parameter> parameters;
  DeclaredType result;
  /// The `#if` arms around it, comparable within one file.
  Branches branches;
  bool is_definition = true;
  bool is_template = false;
  /// Its first parameter is the object: Python's `self`, or `this`, which C++ does not write.
  bool is_method = false;
  bool is_virtual = false;
  /// Takes tensors as pointers, as a Triton kernel does.
  bool takes_pointers = false;
  /// A decorator or a macro that cannot be followed may change what it takes and returns.
  bool is_disguised = false;
  /// The positions at which the kernel that it returns allocates its own tensors, as TileLang's
  /// `out_idx` lists them. A negative one counts from the end.
  std::vector<std::int64_t> allocated;

  /// Where `ir::body_of` keeps the body, so that it lives exactly as long as the function.
  mutable std::once_flag lowering;
  mutable std::shared_ptr<const void> lowered;

 private:
  static inline std::atomic<std::uint64_t> count = 0;
};

}  // namespace schemacheck::semantic
