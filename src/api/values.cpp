#include "api/values.hpp"

#include <string>
#include <utility>

#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "schema/reread.hpp"

namespace schemacheck::api {
namespace {

static_assert(static_cast<int>(FileOperator::Origin::Kernel) ==
              static_cast<int>(registration::Origin::Kernel));

FileDiagnostic copy_finding(report::Places& places, const support::Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  FileDiagnostic copy{.code = diagnostic.code,
                      .severity = diagnostic.severity,
                      .message = diagnostic.message,
                      .place = places.copy({finding.file, diagnostic.span}),
                      .fix = diagnostic.fix};
  for (const Note& note : diagnostic.notes) {
    copy.notes.push_back({note.kind, note.message});
    if (note.span) copy.notes.back().place = places.copy({finding.file, *note.span});
  }
  for (const support::Related& related : finding.related) {
    copy.notes.push_back(
        {Note::Kind::Context, related.message, places.copy({related.file, related.span})});
  }
  if (!copy.fix) return copy;
  for (Edit& edit : copy.fix->edits) edit.span = places.copy({finding.file, edit.span}).bytes;
  return copy;
}

Schema with_namespace(const checker::LoadedSchema& loaded) {
  const std::string prefix = loaded.implied_prefix();
  if (prefix.empty()) return loaded.schema;
  ParseResult qualified =
      parse(prefix + format(loaded.schema), schema::options_to_reread(loaded.schema));
  // A library may have a name that no schema can spell, such as a keyword.
  return qualified ? *std::move(qualified) : loaded.schema;
}

}  // namespace

std::vector<FileDiagnostic> copy_findings(std::span<const workspace::File> files,
                                          std::span<const support::Finding> findings) {
  report::Places places(files);
  std::vector<FileDiagnostic> copies;
  copies.reserve(findings.size());
  for (const support::Finding& finding : findings) copies.push_back(copy_finding(places, finding));
  return copies;
}

std::vector<FileOperator> copy_operators(const checker::Run& run) {
  report::Places places(run.files);
  std::vector<FileOperator> copies;
  copies.reserve(run.schemas.size());
  for (const checker::LoadedSchema& loaded : run.schemas) {
    const support::Location where = loaded.locate(loaded.schema.span());
    copies.push_back({with_namespace(loaded), places.copy(where),
                      static_cast<FileOperator::Origin>(loaded.origin())});
  }
  return copies;
}

std::vector<OperatorDiff> copy_operators(const diff::Result& result) {
  report::Places places(result.files);
  std::vector<OperatorDiff> copies;
  for (const diff::OperatorOutcome& outcome : result.outcome.operators) {
    const bool is_changed = outcome.status == OperatorChange::Status::Changed;
    copies.push_back({.name = outcome.name,
                      .status = outcome.status,
                      .breaking = outcome.is_breaking(),
                      .allowed = outcome.is_breaking() && !outcome.fails(),
                      .torch_backward = is_changed && outcome.torch_backward,
                      .torch_forward = is_changed && outcome.torch_forward});
    for (const diff::PlacedChange& change : outcome.changes) {
      copies.back().changes.push_back(copy_finding(places, change.finding));
    }
  }
  return copies;
}

}  // namespace schemacheck::api
