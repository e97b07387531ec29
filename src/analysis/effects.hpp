#pragma once

#include "analysis/engine.hpp"

/// What happens to the arguments' memory, on its way to the domain.
namespace schemacheck::analysis {

/// What the value holds, and what the cells hold that it leads to.
Reach reach_of(Engine& engine, Value value);
Reach reach_of(Engine& engine, const Call& call);
inline bool matters(Engine& engine, const Reach& reach) {
  return reach.closures || engine.domain.matters(reach);
}

/// A constant may be another in a real build, so it rules out a write but proves no read.
enum class Possibility : std::uint8_t { No, NotWithConstants, Yes };
/// Whether some input may meet the condition in the running calls, after their checks. The
/// constants of the project count only if something is to be `proved`, at that place.
Possibility possibility_of(Engine& engine, Condition condition,
                           std::optional<support::Location> proved);
/// Whether the kernels have tested what decides if the conversion of that memory is a copy.
bool is_conversion_tested(Engine& engine, Value memory);
/// A cast proves less once the dtype was tested, since the test may be what makes it a copy.
Certainty certainty_of(Engine& engine, Value memory);
/// The condition, as far as the kernels have tested it, that `contiguous` gave the memory itself.
Condition if_not_copied(Engine& engine, Value memory);
/// Tells the domain of an effect on the current path, once some input is known to have it.
void report(Engine& engine, Effect effect);
/// Notes an effect on the current path that other inputs of the running call could have.
void keep_pending(Engine& engine, Effect effect);
/// Reports it for all the memory that the value leads to and that passes the test.
void report_all(Engine& engine, Effect::Kind kind, Value value, const Event& event,
                bool (*passes)(Value memory) = nullptr);
/// Reports it for each case that the value surely has on some path.
void report_use(Engine& engine, Effect::Kind kind, Value value, const Event& event);

/// Code that is not followed receives the value. It may write the memory in it, change what it
/// points to, and run the closures in it.
void escape(Engine& engine, Value value, const Event& event,
            Effect::Kind kind = Effect::Kind::Escape);
/// Forgets the scalars in the place, or in what the address points to.
void invalidate(Engine& engine, Value value);

}  // namespace schemacheck::analysis
