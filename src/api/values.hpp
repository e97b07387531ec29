#pragma once

#include <span>
#include <vector>

#include <schemacheck/report.hpp>

#include "checker/run.hpp"
#include "diff/comparison.hpp"

/// Copies what points into a run to the values of the public interface.
namespace schemacheck::api {

std::vector<FileDiagnostic> copy_findings(std::span<const workspace::File> files,
                                          std::span<const support::Finding> findings);
/// `run` comes from `load`.
std::vector<FileOperator> copy_operators(const checker::Run& run);
std::vector<OperatorDiff> copy_operators(const diff::Result& result);

}  // namespace schemacheck::api
