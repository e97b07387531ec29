#include "report/annotations.hpp"
#include "report/render.hpp"
#include "report/text.hpp"
#include "settings/rule_names.hpp"

namespace schemacheck::report {
namespace {

void write_json_fix(JsonWriter& json, Places& places, const support::Finding& finding) {
  const std::optional<Fix>& fix = finding.diagnostic.fix;
  if (!fix) return json.null("fix");
  json.object("fix", [&] {
    json.boolean("safe", fix->safe);
    json.objects("edits", fix->edits, [&](const Edit& edit) {
      const Place place = places.locate(finding.file, edit.span);
      json.number("offset", place.begin.offset);
      json.number("end_offset", place.end.offset);
      json.string("text", edit.text);
    });
  });
}

}  // namespace

void write_json_finding(JsonWriter& json, Places& places, const support::Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  json.string("code", diagnostic.code);
  json.string("group", settings::group_of(diagnostic.code));
  json.string("severity", name_of(diagnostic.severity));
  json.string("message", diagnostic.message);
  write_place(json, places.locate(finding.file, diagnostic.span));
  json.array("notes", [&] {
    for (const Note& note : diagnostic.notes) json.string({}, note.message);
    for (const support::Related& related : finding.related)
      json.string({}, places.describe(related));
  });
  json.objects("related", other_places(finding), [&](const support::Related& related) {
    json.string("message", related.message);
    write_place(json, places.locate(related.file, related.span));
  });
  write_json_fix(json, places, finding);
}

void write_place(JsonWriter& json, const Place& place) {
  json.string("file", place.path);
  json.number("line", place.begin.line);
  json.number("column", place.begin.column);
  json.number("end_line", place.end.line);
  json.number("end_column", place.end.column);
  json.number("offset", place.begin.offset);
  json.number("end_offset", place.end.offset);
}

void write_diagnostics(JsonWriter& json, std::string_view key, Places& places,
                       std::span<const support::Finding> findings) {
  json.objects(key, findings,
               [&](const support::Finding& finding) { write_json_finding(json, places, finding); });
}

}  // namespace schemacheck::report
