#include "crosscheck/project.hpp"

#include <iterator>

#include "crosscheck/kernel_rules.hpp"
#include "crosscheck/missing_definitions.hpp"
#include "crosscheck/operator_index.hpp"
#include "crosscheck/python_rules.hpp"
#include "crosscheck/registration_rules.hpp"
#include "support/parallel.hpp"

namespace schemacheck::crosscheck {

std::vector<support::Finding> check_project(const Project& project) {
  const OperatorIndex index(project.files);
  std::vector<support::Finding> findings;
  std::vector<support::Finding> of_calls;
  // Each part has steps that one thread must do, which the other part then overlaps.
  support::parallel_for(2, project.jobs, [&](std::size_t part) {
    if (part == 1) return check_python_calls(project, index, of_calls);
    check_registrations(project, index, findings);
    check_missing_definitions(project, index, findings);
    check_cpp_kernels(project, index, findings);
    check_python_definitions(project, index, findings);
    check_python_kernels(project, index, findings);
  });
  std::move(of_calls.begin(), of_calls.end(), std::back_inserter(findings));
  return findings;
}

}  // namespace schemacheck::crosscheck
