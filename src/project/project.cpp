#include "project/project.hpp"

#include "project/kernel_rules.hpp"
#include "project/missing_definitions.hpp"
#include "project/operator_index.hpp"
#include "project/python_rules.hpp"
#include "project/registration_rules.hpp"

namespace schemacheck::project {

std::vector<report::Finding> check_project(const Project& project) {
  const OperatorIndex index(project.files);
  std::vector<report::Finding> findings;
  check_registrations(project, index, findings);
  check_missing_definitions(project, index, findings);
  check_cpp_kernels(project, index, findings);
  check_python_definitions(project, index, findings);
  check_python_kernels(project, index, findings);
  check_python_calls(project, index, findings);
  return findings;
}

}  // namespace schemacheck::project
