#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "analysis/value.hpp"

namespace schemacheck::analysis {

struct Implementation;

/// A call on the way to an effect, with the memory that went into it.
struct CallStep {
  Event event;
  Reach reach;
  const CallStep* inner = nullptr;
};

/// Something that the code does, which a domain may want to know.
struct Effect {
  enum class Kind : std::uint8_t {
    Write,
    Escape,    // the memory is no longer followed
    HandOver,  // the same, because a function without a body or a model receives it
    Mark,      // another operator's schema says that it is written
    Resize,    // it gets other sizes or strides, which is a write too
    Rebind,    // it gets other memory, which is a write too
    // These have no subject.
    Untraceable,  // code that tracing cannot see through, such as a launch
    Print,
    MakesConstant,  // a tensor whose values tracing knows
    // The subject of these is any value, of which the code asks for something plain.
    ReadsData,  // an address; without a subject a `const` one, which is null in tracing
    NeedsValue,
    Extracts,  // the numbers in a tensor, for which tracing can have symbols
    PinsSizes,
    NeedsSizes,
  };

  Kind kind = Kind::Escape;
  Value subject = nullptr;  // an argument's memory
  Event event{};
  Condition guard = Condition::Always;
  const CallStep* calls = nullptr;  // below the running one
};

/// One question that the engine answers about the code that it runs.
class Domain {
 public:
  virtual ~Domain() = default;

  /// Whether a call that receives this is worth following.
  [[nodiscard]] virtual bool matters(const Reach& reach) const = 0;
  /// Whether `const` is taken at its word for this pointer, which is then followed no further.
  [[nodiscard]] virtual bool trusts_const(Value /*pointer*/) const { return false; }
  /// Whether the kernels of an operator that is called count, although the dispatcher picks them.
  [[nodiscard]] virtual bool follows_operators() const { return false; }
  /// Whether all the kernels of that operator are followed anyway.
  [[nodiscard]] virtual bool is_about(const Implementation& /*op*/) const { return false; }
  /// Whether sizes and other numbers are worth a lookup.
  [[nodiscard]] virtual bool follows_values() const { return false; }
  /// Whether an operator that is called runs its fake, as it does when a fake calls it.
  [[nodiscard]] virtual bool is_tracing() const { return false; }
  /// If it `follows_values`, takes a new tensor that other code gets, or a dispatch on a dtype.
  virtual void observe(Value /*value*/) {}
  /// If it `follows_values`, takes a size that is asked for, which raises past the last dimension.
  virtual void note_size(Value /*size*/) {}
  /// Takes the `backward` of an autograd function that is applied.
  virtual void note_backward(const semantic::Function& /*backward*/) {}
  /// Whether the effect could still change the answer.
  [[nodiscard]] virtual bool wants(const Effect& effect) const = 0;
  /// Takes an effect that some input may have, with all the conditions on its way as its guard.
  /// `calls` lead to it, outermost first.
  virtual void record(const Effect& effect, std::span<const CallStep* const> calls) = 0;
};

}  // namespace schemacheck::analysis
