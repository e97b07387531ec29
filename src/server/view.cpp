#include "server/view.hpp"

#include "report/annotations.hpp"
#include "support/paths.hpp"

namespace schemacheck::server {

const Lines& View::lines(support::FileId of) {
  const workspace::File& shown = run.files[of];
  const bool has_mark = shown.source.encoding().mark_bytes > 0 && project.has_buffer(shown.path);
  return indexed.try_emplace(of, shown.source.text(), client.unit, has_mark).first->second;
}

Json View::location(support::Location where) {
  return {{"uri", uri(where.file)}, {"range", range_of(where.span, lines(where.file))}};
}

Json View::diagnostic(const support::Finding& finding) {
  const Diagnostic& found = finding.diagnostic;
  Json json{{"range", range_of(found.span, lines(finding.file))},
            {"severity", found.severity == Severity::Error     ? 1
                         : found.severity == Severity::Warning ? 2
                                                               : 3},
            {"code", found.code},
            {"source", "schemacheck"},
            {"message", report::message_with_notes(found)}};
  for (const support::Related& related : report::other_places(finding)) {
    if (client.related_information) {
      json["relatedInformation"].push_back(
          {{"location", location({related.file, related.span})}, {"message", related.message}});
    } else {
      json["message"].get_ref<std::string&>() +=
          fmt::format("\n{}:{}: {}", support::file_name_of(run.files[related.file].path),
                      lines(related.file).position(related.span.begin).line + 1, related.message);
    }
  }
  return json;
}

std::map<support::FileId, Json> View::diagnostics_by_file() {
  const std::size_t limit = project.settings().output.max_findings.value_or(1'000);
  std::map<support::FileId, Json> by_file;
  for (const support::Finding& finding : run.findings) {
    Json& diagnostics = by_file[finding.file];
    if (limit == 0 || diagnostics.size() < limit) diagnostics.push_back(diagnostic(finding));
  }
  return by_file;
}

}  // namespace schemacheck::server
