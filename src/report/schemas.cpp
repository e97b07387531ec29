#include <algorithm>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include <schemacheck/format.hpp>

#include "display/text.hpp"
#include "report/outcome.hpp"
#include "report/profile.hpp"
#include "report/text.hpp"

namespace schemacheck::report {
namespace {

using checker::LoadedSchema;

void write_argument(JsonWriter& json, Argument argument) {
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

void write_arguments(JsonWriter& json, std::string_view key, Range<Argument> arguments) {
  json.objects(key, arguments, [&](const Argument argument) { write_argument(json, argument); });
}

void write_schema(JsonWriter& json, Places& places, const LoadedSchema& loaded) {
  const Schema& schema = loaded.schema;
  const std::string prefix = loaded.implied_prefix();
  const support::Location where = loaded.locate(schema.span());
  write_place(json, places.locate(where.file, where.span));
  json.string("text", prefix + format(schema));
  json.string("torch_string", prefix + torch_string(schema));
  json.string("name", prefix + std::string(schema.name()));
  json.string("overload", schema.overload());
  json.string("origin", name_of(static_cast<FileOperator::Origin>(loaded.origin())));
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

/// Only a string default can hold a character that is unsafe to show. There, PyTorch reads these
/// escapes as the same bytes.
std::string with_octal_escapes(std::string_view line) {
  if (std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~' && c != '#'; })) {
    return std::string(line);
  }
  std::string shown;
  for (std::size_t at = 0; at < line.size();) {
    const bool is_unsafe = !display::escape_at(line, at).empty();
    for (const char c : line.substr(at, support::decode_utf8(line.substr(at)).length)) {
      shown +=
          is_unsafe ? fmt::format("\\{:03o}", static_cast<unsigned char>(c)) : std::string(1, c);
      ++at;
    }
  }
  return shown;
}

/// A snapshot is one file, where alternatives would count as duplicates. Equal ones are printed
/// once, and differing ones get a suppression comment.
void write_snapshot(Output& output, const checker::Run& run) {
  const bool may_have_alternatives =
      run.files.size() > 1 || (!run.schemas.empty() && run.schemas.front().definition != nullptr);
  const auto name_of = [](const LoadedSchema& loaded) {
    return loaded.implied_prefix().append(loaded.schema.name());
  };
  const auto namespace_of = [](const std::string& name) {
    return name.substr(0, name.rfind(':') + 1);
  };
  std::unordered_set<std::string> in_product;  // its names and its namespaces
  for (const LoadedSchema& loaded : run.schemas) {
    if (loaded.definition == nullptr || loaded.is_in_test) continue;
    in_product.insert({name_of(loaded), namespace_of(name_of(loaded))});
  }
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
      output.write("# schemacheck: ignore[duplicate-operator]\n");
    }
    if (loaded.is_in_test && !in_product.contains(name_of(loaded)) &&
        in_product.contains(namespace_of(name_of(loaded)))) {
      output.print("{}\n", checker::test_mark);
    }
    output.print("{}\n", with_octal_escapes(line));
  }
  output.flush();
}

}  // namespace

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

void write_schemas(const Stream& main, const Stream& aside, const checker::Outcome& outcome,
                   const settings::Settings& settings) {
  const checker::Run& run = outcome.run;
  const bool is_whole = is_document(main.options.format);
  if (!is_whole) write_snapshot(main.output, run);
  write_findings(is_whole ? main : aside, outcome, settings, [&](JsonWriter& json, Places& places) {
    json.objects("schemas", run.schemas,
                 [&](const LoadedSchema& loaded) { write_schema(json, places, loaded); });
  });
  write_gaps(aside, run, settings, is_whole);
}

}  // namespace schemacheck::report
