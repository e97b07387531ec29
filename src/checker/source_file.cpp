#include <algorithm>
#include <utility>

#include <schemacheck/parse.hpp>
#include <schemacheck/validate.hpp>

#include "checker/file_result.hpp"
#include "sources/cpp/reader.hpp"
#include "sources/python/reader.hpp"
#include "sources/yaml/reader.hpp"

namespace schemacheck::checker {
namespace {

sources::SourceFacts read_facts(const FileTask& task, workspace::Language language) {
  switch (language) {
    case workspace::Language::Cpp: return sources::cpp::read(task.text);
    case workspace::Language::Python:
      return sources::python::read(task.text, {task.settings.python_wrappers});
    case workspace::Language::Yaml: return sources::yaml::read(task.text);
    case workspace::Language::List:
    case workspace::Language::Build: break;
  }
  return {};
}

std::string_view literal_namespace(const sources::Definition& definition) {
  if (definition.library.kind != sources::LibraryNamespace::Kind::Literal) return {};
  return definition.library.name;
}

ParseResult parse_definition(const FileTask& task, const sources::Definition& definition) {
  const bool is_lenient = definition.is_lenient && task.parse.dialect == Dialect::Library;
  if (!is_lenient && !definition.last_torch) return parse(definition.schema.text(), task.parse);
  ParseOptions own = task.parse;
  if (is_lenient) own.dialect = Dialect::Script;
  if (const auto last = definition.last_torch) {
    own.torch = {std::min(own.torch.oldest, *last), std::min(own.torch.newest, *last)};
  }
  return parse(definition.schema.text(), own);
}

std::vector<Diagnostic> validate_definition(const FileTask& task, const Schema& schema,
                                            const sources::Definition& definition) {
  return validate(schema, {.rules = task.settings.rules,
                           .torch = task.parse.torch,
                           .library_namespace = literal_namespace(definition),
                           .has_out_tag = definition.out_tag.has_value(),
                           .has_inplace_tag = definition.inplace_tag.has_value()});
}

}  // namespace

Span LoadedSchema::to_file(Span span) const {
  if (definition != nullptr) return definition->schema.to_file(span);
  return {span.begin + offset, span.end + offset};
}

std::string LoadedSchema::implied_prefix() const {
  if (definition == nullptr || !schema.namespace_name().empty()) return {};
  const std::string name(literal_namespace(*definition));
  return name.empty() ? name : name + "::";
}

FileResult examine_source(const FileTask& task, crosscheck::File& content) {
  content.facts = read_facts(task, content.language);
  if (content.language == workspace::Language::Cpp && task.goal == Goal::Check &&
      crosscheck::looks_for_kernels(task.settings.rules)) {
    content.names = sources::cpp::NameSketch(task.text);
  }
  FileResult result;
  result.directive_comments = content.facts.directive_comments;
  result.tally.schemas = content.facts.definitions.size();
  if (content.facts.malformed) result.findings.push_back({task.file, *content.facts.malformed});

  for (const sources::KernelBinding& binding : content.facts.bindings) {
    if (!binding.statement.empty()) result.statements.push_back(binding.statement);
  }
  for (const sources::Definition& definition : content.facts.definitions) {
    const auto report = [&](std::vector<Diagnostic> diagnostics) {
      for (Diagnostic& diagnostic : diagnostics) {
        result.findings.push_back(
            {task.file, definition.schema.locate(std::move(diagnostic)).diagnostic});
      }
    };
    result.statements.push_back(definition.statement);
    ParseResult parsed = parse_definition(task, definition);
    if (!parsed) {
      report(std::move(parsed).diagnostics());
      if (task.goal == Goal::Check) content.schemas.emplace_back();
      continue;
    }
    ++result.tally.parsed;
    if (task.goal == Goal::Load) {
      result.schemas.push_back({task.file, *std::move(parsed), &definition});
    } else {
      report(validate_definition(task, *parsed, definition));
      content.schemas.emplace_back(*std::move(parsed));
    }
  }
  return result;
}

}  // namespace schemacheck::checker
