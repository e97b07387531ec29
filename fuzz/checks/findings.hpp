#pragma once

#include <functional>
#include <span>

#include "report/output.hpp"
#include "report/places.hpp"
#include "report/render.hpp"
#include "support/finding.hpp"

namespace schemacheck::fuzz {

/// Each finding is sound, and its line, column and offset lead back to the bytes that it is about.
void require_findings(std::span<const support::Finding> findings,
                      std::span<const workspace::File> files);

/// What `write` puts out is valid JSON or printable text, as `options.format` promises.
void require_output(const report::TextOptions& options,
                    const std::function<void(report::Output&)>& write);

}  // namespace schemacheck::fuzz
