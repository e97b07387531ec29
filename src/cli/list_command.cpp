#include <algorithm>
#include <string>
#include <unordered_map>

#include <schemacheck/format.hpp>

#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "report/text.hpp"

namespace schemacheck::cli {
namespace {

using checker::LoadedSchema;

/// The annotation without its parentheses and with canonical spacing: `a!`, `a -> *`, `!`.
std::string alias_text(Alias alias) {
  // A list's own annotation is implied where only its elements have one.
  for (auto inner = alias.element(); alias.span().empty() && inner; inner = alias.element()) {
    alias = *inner;
  }
  const auto names_of = [](Range<AliasSet> sets) {
    std::string names;
    for (const AliasSet set : sets) {
      if (!set.name().starts_with('$')) names.append(names.empty() ? "" : "|").append(set.name());
    }
    return names;
  };
  const std::string before = names_of(alias.before());
  const std::string after = names_of(alias.after());
  const bool changes_sets = !after.empty() && after != before;
  return before + (alias.is_write() ? "!" : "") + (changes_sets ? " -> " + after : "");
}

void write_argument(report::JsonWriter& json, Argument argument) {
  const std::optional<Alias> alias = argument.alias();
  const std::optional<Value> value = argument.default_value();
  const std::optional<std::int32_t> size = argument.list_size();
  json.string("name", argument.name());
  json.string("type", torch_string(argument.type()));
  size ? json.number("list_size", *size) : json.null("list_size");
  json.boolean("kwarg_only", argument.is_kwarg_only());
  json.boolean("is_write", argument.is_write());
  alias ? json.string("alias", alias_text(*alias)) : json.null("alias");
  value ? json.string("default", value->spelling()) : json.null("default");
}

void write_arguments(report::JsonWriter& json, std::string_view key, Range<Argument> arguments) {
  json.array(key, [&] {
    for (const Argument argument : arguments) {
      json.object({}, [&] { write_argument(json, argument); });
    }
  });
}

void write_schema(report::JsonWriter& json, report::Places& places, const LoadedSchema& loaded) {
  const Schema& schema = loaded.schema;
  const std::string prefix = loaded.implied_prefix();
  report::write_place(json, places.locate(loaded.file, loaded.to_file(schema.span())));
  json.string("text", prefix + format(schema));
  json.string("torch_string", prefix + torch_string(schema));
  json.string("name", prefix + std::string(schema.name()));
  json.string("overload", schema.overload());
  json.boolean("is_vararg", schema.is_vararg());
  json.boolean("is_varret", schema.is_varret());
  write_arguments(json, "arguments", schema.arguments());
  write_arguments(json, "returns", schema.returns());
}

/// Whether two definitions of one operator are for different builds, and so no mistake.
bool are_alternatives(const LoadedSchema& a, const LoadedSchema& b) {
  if (a.file != b.file) return true;
  if (a.definition == nullptr) return false;
  return a.definition->branches != b.definition->branches ||
         a.definition->library.name != b.definition->library.name;
}

/// A snapshot is one file, in which alternatives would be duplicates. So of equal ones it has the
/// first, and any other gets a suppression comment.
void print_snapshot(Session& session, const checker::Run& run) {
  const bool may_have_alternatives =
      run.files.size() > 1 || (!run.schemas.empty() && run.schemas.front().definition != nullptr);
  const bool is_terminal = session.out.is_terminal();
  std::unordered_map<std::string, const LoadedSchema*> first_with_text;
  std::unordered_map<std::string, const LoadedSchema*> first_with_name;
  for (const LoadedSchema& loaded : run.schemas) {
    const std::string line = loaded.implied_prefix() + format(loaded.schema);
    const auto follows_alternative = [&](auto& firsts, const std::string& key) {
      return may_have_alternatives &&
             are_alternatives(*firsts.try_emplace(key, &loaded).first->second, loaded);
    };
    if (follows_alternative(first_with_text, line)) continue;
    if (follows_alternative(first_with_name, line.substr(0, line.find('(')))) {
      session.out.write("# schemacheck: ignore[duplicate-operator]\n");
    }
    session.out.print("{}\n", is_terminal ? report::printable(line) : line);
  }
  session.out.flush();
}

}  // namespace

int run_list(Session& session, const std::vector<checker::Input>& inputs) {
  const checker::Run run = checker::load(inputs, session.settings, session.progress());
  session.end_progress();
  session.fail(run.failures);
  if (!is_document(session)) print_snapshot(session, run);
  report_run(session, is_document(session) ? session.out : session.err, run,
             [&](report::JsonWriter& json, report::Places& places) {
               json.array("schemas", [&] {
                 for (const LoadedSchema& loaded : run.schemas) {
                   json.object({}, [&] { write_schema(json, places, loaded); });
                 }
               });
             });
  const Summary summary(run);
  const bool is_incomplete = summary.schemas == 0 || (summary.skipped > 0 && !is_document(session));
  if (is_incomplete && session.failures().empty()) {
    session.err.print("{}\n", summary.describe_scope(session.settings.show_skipped));
  }
  return summary.errors > 0 ? exit_findings : exit_clean;
}

}  // namespace schemacheck::cli
