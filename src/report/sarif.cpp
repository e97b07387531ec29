#include <algorithm>
#include <cstdint>
#include <unordered_map>

#include <schemacheck/rules.hpp>

#include "report/annotations.hpp"
#include "report/render.hpp"
#include "report/text.hpp"
#include "workspace/uri.hpp"

namespace schemacheck::report {
namespace {

/// In a message, a single brace would start a placeholder.
std::string with_braces_doubled(std::string_view message) {
  std::string doubled;
  for (const char c : message) doubled.append(c == '{' || c == '}' ? 2 : 1, c);
  return doubled;
}

/// FNV-1a, as `std::hash` may differ between builds.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

std::string help_of(const Rule& rule) {
  std::string help = fmt::format("{}.\n\n{}", rule.summary, rule.harm);
  if (!rule.bad.empty()) help += fmt::format("\n\nBad:\n{}", rule.bad);
  if (!rule.good.empty()) help += fmt::format("\n\nGood:\n{}", rule.good);
  return help;
}

class SarifWriter {
 public:
  SarifWriter(Output& output, Places& places, const IdentityOf& identity_of)
      : json_(output), places_(places), identity_of_(identity_of) {}

  void write(const FindingList& findings, std::span<const std::string> failures) {
    json_.object({}, [&] {
      json_.string("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
      json_.string("version", "2.1.0");
      array_of_one("runs", [&] {
        json_.object("tool", [&] { json_.object("driver", [&] { driver(); }); });
        array_of_one("invocations", [&] { invocation(failures); });
        json_.string("columnKind", "unicodeCodePoints");
        json_.objects("results", findings,
                      [&](const support::Finding* finding) { result(*finding); });
      });
    });
  }

 private:
  template <typename Write>
  void array_of_one(std::string_view key, const Write& write_members) {
    json_.array(key, [&] { json_.object({}, write_members); });
  }

  void text(std::string_view key, std::string_view value) {
    json_.object(key, [&] { json_.string("text", with_braces_doubled(value)); });
  }

  void driver() {
    json_.string("name", "schemacheck");
    json_.string("version", SCHEMACHECK_VERSION);
    json_.objects("rules", rules(), [&](const Rule& rule) {
      json_.string("id", rule.code);
      text("shortDescription", rule.summary);
      text("fullDescription", rule.harm);
      text("help", help_of(rule));
      json_.object("defaultConfiguration", [&] {
        json_.boolean("enabled", rule.on_by_default);
        json_.string("level", name_of(rule.severity));
      });
      json_.object("properties",
                   [&] { json_.array("tags", [&] { json_.string({}, rule.group); }); });
    });
  }

  void invocation(std::span<const std::string> failures) {
    json_.boolean("executionSuccessful", failures.empty());
    json_.objects("toolExecutionNotifications", failures, [&](const std::string& failure) {
      json_.string("level", "error");
      text("message", failure);
    });
  }

  void result(const support::Finding& finding) {
    const Diagnostic& diagnostic = finding.diagnostic;
    json_.string("ruleId", diagnostic.code);
    if (const Rule* rule = find_rule(diagnostic.code)) {
      json_.number("ruleIndex", rule - rules().data());
    }
    json_.string("level", name_of(diagnostic.severity));
    text("message", message_with_notes(diagnostic));
    array_of_one("locations", [&] { physical_location(finding.file, diagnostic.span); });
    // GitHub follows an alert from one upload to the next by this key alone.
    json_.object("partialFingerprints",
                 [&] { json_.string("primaryLocationLineHash", fingerprint_of(finding)); });
    std::int64_t id = 0;
    json_.objects("relatedLocations", other_places(finding), [&](const support::Related& related) {
      json_.number("id", id++);
      text("message", related.message);
      physical_location(related.file, related.span);
    });
    if (diagnostic.fix && !diagnostic.fix->edits.empty()) {
      array_of_one("fixes", [&] { fix(finding.file, *diagnostic.fix); });
    }
  }

  /// A hash of the finding's identity, and the number of equal findings so far.
  std::string fingerprint_of(const support::Finding& finding) {
    const std::uint64_t hash = stable_hash(
        fmt::format("{}\n{}\n{}", places_.locate(finding.file, {}).path, finding.diagnostic.code,
                    identity_of_ ? identity_of_(finding) : finding.diagnostic.message));
    return fmt::format("{:016x}:{}", hash, ++occurrences_[hash]);
  }

  void fix(support::FileId file, const Fix& repair) {
    text("description", repair.safe ? "safe fix" : "unsafe fix");
    array_of_one("artifactChanges", [&] {
      artifact_location(file);
      json_.objects("replacements", repair.edits, [&](const Edit& edit) {
        region("deletedRegion", places_.locate(file, edit.span));
        json_.object("insertedContent", [&] { json_.string("text", edit.text); });
      });
    });
  }

  void physical_location(support::FileId file, Span span) {
    json_.object("physicalLocation", [&] {
      artifact_location(file);
      region("region", places_.locate(file, span));
    });
  }

  void artifact_location(support::FileId file) {
    json_.object("artifactLocation",
                 [&] { json_.string("uri", workspace::uri_of(places_.locate(file, {}).path)); });
  }

  void region(std::string_view key, const Place& place) {
    json_.object(key, [&] {
      json_.number("startLine", place.begin.line);
      json_.number("startColumn", place.begin.column);
      json_.number("endLine", place.end.line);
      json_.number("endColumn", place.end.column);
      json_.number("byteOffset", place.begin.offset);
      json_.number("byteLength", place.end.offset - place.begin.offset);
    });
  }

  JsonWriter json_;
  Places& places_;
  const IdentityOf& identity_of_;
  std::unordered_map<std::uint64_t, std::size_t> occurrences_;
};

}  // namespace

void write_sarif(Output& output, Places& places, const FindingList& findings,
                 std::span<const std::string> failures, const IdentityOf& identity_of) {
  SarifWriter(output, places, identity_of).write(findings, failures);
}

}  // namespace schemacheck::report
