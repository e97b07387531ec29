#pragma once

#include <span>

#include <schemacheck/rules.hpp>

#include "report/render.hpp"
#include "report/stream.hpp"

/// What `rules` and `explain` print.
namespace schemacheck::report {

void write_rule_table(const Stream& stream, std::span<const Rule> chosen);
void write_explanation(const Stream& stream, const Rule& rule);

}  // namespace schemacheck::report
