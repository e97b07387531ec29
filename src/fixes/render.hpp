#pragma once

#include "fixes/delivery.hpp"
#include "report/outcome.hpp"

/// All that `check` and `fmt` print. Where `out` carries a text or a patch, the rest goes to `err`.
namespace schemacheck::fixes {

void write_checked(const report::Stream& out, const report::Stream& err,
                   const checker::Outcome& outcome, const Edits& edits,
                   const settings::Settings& settings);

void write_formatted(const report::Stream& out, const report::Stream& err,
                     const checker::Outcome& outcome, const Edits& edits,
                     const settings::Settings& settings);

}  // namespace schemacheck::fixes
