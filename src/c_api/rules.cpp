#include <span>

#include <schemacheck/rules.hpp>

#include "c_api/boundary.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

schemacheck_rule_info describe_rule(const Rule& rule) {
  return {.code = to_c(rule.code),
          .group = to_c(rule.group),
          .summary = to_c(rule.summary),
          .harm = to_c(rule.harm),
          .limits = to_c(rule.limits),
          .bad = to_c(rule.bad),
          .good = to_c(rule.good),
          .severity = static_cast<schemacheck_severity>(rule.severity),
          .on_by_default = rule.on_by_default};
}

}  // namespace

size_t schemacheck_rule_count() { return rules().size(); }

schemacheck_status schemacheck_rule_get(size_t index, schemacheck_rule_info* info) {
  return produce_item(info, rules, index, describe_rule, info);
}

schemacheck_status schemacheck_rule_find(const char* code, schemacheck_rule_info* info) {
  const auto find = [&] { return find_rule(code); };
  return produce_found(info, find, describe_rule, code);
}
