#include "checker/run.hpp"

#include "checker/checker.hpp"
#include "support/paths.hpp"

namespace schemacheck::checker {
namespace {

Run run_once(const std::vector<Input>& inputs, const settings::Settings& settings,
             const auto& run_with) {
  const auto checker = std::make_shared<Checker>(inputs, settings);
  Run run = run_with(*checker);
  run.owner = checker;
  return run;
}

}  // namespace

support::Location LoadedSchema::locate(Span span) const {
  if (definition != nullptr) return definition->schema.locate(span);
  return {file, {span.begin + offset, span.end + offset}};
}

std::string LoadedSchema::implied_prefix() const {
  const bool is_known = library != nullptr && library->kind == project::Namespace::Kind::Literal;
  return is_known && schema.namespace_name().empty() ? library->name + "::" : "";
}

ParseOptions parse_options_for(std::string_view path, const settings::Settings& settings) {
  const bool is_native = support::file_name_of(path) == "native_functions.yaml";
  ParseOptions options = settings.parse;
  options.dialect = settings.dialect.value_or(is_native ? Dialect::Native : Dialect::Library);
  return options;
}

Run check(const std::vector<Input>& inputs, const settings::Settings& settings,
          const Progress& progress) {
  return run_once(inputs, settings, [&](Checker& checker) { return checker.check(progress); });
}

Run load(const std::vector<Input>& inputs, const settings::Settings& settings,
         const Progress& progress) {
  return run_once(inputs, settings, [&](Checker& checker) { return checker.load(progress); });
}

}  // namespace schemacheck::checker
