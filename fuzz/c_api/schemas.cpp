#include <string>

#include "fuzz/c_api/mirror.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"

namespace schemacheck::fuzz {
namespace {

void require_same_type(schemacheck_type handle, Type type) {
  const auto info = result_of<schemacheck_type_info>(schemacheck_type_describe, handle);
  require(static_cast<TypeKind>(info.kind) == type.kind() && same(info.name, type.name()) &&
              same(info.span, type.span()) && info.element_count == type.elements().size(),
          "C gets the same type");
  for_each_pair<schemacheck_type>(type.elements(), require_same_type, schemacheck_type_element,
                                  handle);
}

void require_same_alias(schemacheck_alias handle, Alias alias) {
  const auto info = result_of<schemacheck_alias_info>(schemacheck_alias_describe, handle);
  require(info.is_write == alias.is_write() && info.has_element == alias.element().has_value(),
          "C gets the same annotation");
  const auto require_same_set = [](schemacheck_view name, AliasSet set) {
    require(same(name, set.name()), "C gets the same alias set");
  };
  for_each_pair<schemacheck_view>(alias.before(), require_same_set, schemacheck_alias_before,
                                  handle);
  for_each_pair<schemacheck_view>(alias.after(), require_same_set, schemacheck_alias_after, handle);
  if (alias.element()) require_same_alias(info.element, *alias.element());
}

void require_same_value(schemacheck_value handle, Value value) {
  const auto info = result_of<schemacheck_value_info>(schemacheck_value_describe, handle);
  require(static_cast<ValueKind>(info.kind) == value.kind() && info.integer == value.integer() &&
              info.number == value.number() && same(info.string, value.string()),
          "C gets the same value");
  for_each_pair<schemacheck_value>(value.elements(), require_same_value, schemacheck_value_element,
                                   handle);
}

void require_same_argument(const schemacheck_argument_info& info, Argument argument) {
  require(same(info.name, argument.name()) && same(info.span, argument.span()) &&
              info.list_size == argument.list_size().value_or(0) &&
              info.is_kwarg_only == argument.is_kwarg_only() &&
              info.has_alias == argument.alias().has_value() &&
              info.has_default == argument.default_value().has_value(),
          "C gets the same argument");
  require_same_type(info.type, argument.type());
  require_same_string(result_of<schemacheck_string>(schemacheck_type_torch_string, info.type),
                      torch_string(argument.type()));
  if (info.has_alias) require_same_alias(info.alias, *argument.alias());
  if (info.has_default) require_same_value(info.default_value, *argument.default_value());
}

void require_same_diagnostics(schemacheck_diagnostics* list, const std::vector<Diagnostic>& all) {
  const Owned<schemacheck_diagnostics> owned(list, schemacheck_diagnostics_free);
  require(result_of<std::size_t>(schemacheck_diagnostics_count, list) == all.size(),
          "C gets as many diagnostics");
  const auto require_same_note = [](const schemacheck_note_info& info, const Note& note) {
    require(same(info.message, note.message), "C gets the same note");
  };
  const auto require_same = [&](const schemacheck_diagnostic_info& info, const Diagnostic& one) {
    require(
        same(info.code, one.code) && same(info.message, one.message) && same(info.span, one.span),
        "C gets the same diagnostic");
    const auto index = static_cast<std::size_t>(&one - all.data());
    for_each_pair<schemacheck_note_info>(one.notes, require_same_note, schemacheck_diagnostics_note,
                                         list, index);
    for_each_pair<schemacheck_edit_info>(one.fix.value_or(Fix{}).edits, require_same_edit,
                                         schemacheck_diagnostics_edit, list, index);
  };
  for_each_pair<schemacheck_diagnostic_info>(all, require_same, schemacheck_diagnostics_get, list);
}

Owned<schemacheck_options> c_options_like(const ParseOptions& options) {
  auto* c = result_of<schemacheck_options*>(schemacheck_options_new);
  const auto [oldest, newest] = options.torch;
  const std::string releases = fmt::format("{}.{}..{}.{}", oldest.major_number, oldest.minor_number,
                                           newest.major_number, newest.minor_number);
  for (const schemacheck_status status : {
           schemacheck_options_set_dialect(c, static_cast<int>(options.dialect)),
           schemacheck_options_set_torch(c, releases.c_str()),
           schemacheck_options_set_limit(c, SCHEMACHECK_LIMIT_BYTES, options.max_bytes),
           schemacheck_options_set_limit(c, SCHEMACHECK_LIMIT_DEPTH, options.max_depth),
           schemacheck_options_set_limit(c, SCHEMACHECK_LIMIT_REPEAT, options.max_repeat),
           schemacheck_options_set_limit(c, SCHEMACHECK_LIMIT_UNION_MEMBERS,
                                         options.max_union_members),
       }) {
    require(status == SCHEMACHECK_OK, "sound options are taken");
  }
  for (const std::string& name : options.opaque_types) {
    schemacheck_options_add_opaque_type(c, name.c_str());
  }
  return {c, schemacheck_options_free};
}

/// Null for a text that is refused.
Owned<schemacheck_schema> parse_in_c(std::string_view text, const ParseResult& expected,
                                     const schemacheck_options* options) {
  schemacheck_schema* schema = nullptr;
  schemacheck_diagnostics* errors = nullptr;
  const schemacheck_status status =
      schemacheck_parse(text.empty() ? "" : text.data(), text.size(), options, &schema, &errors);
  require(status == (expected ? SCHEMACHECK_OK : SCHEMACHECK_REFUSED) &&
              (schema == nullptr) != (errors == nullptr),
          "C gets the same verdict");
  if (!expected) require_same_diagnostics(errors, expected.diagnostics());
  return {schema, schemacheck_schema_free};
}

void require_same_schema(const schemacheck_schema* c, const Schema& schema) {
  const auto info = result_of<schemacheck_schema_info>(schemacheck_schema_describe, c);
  require(same(info.text, schema.text()) && same(info.name, schema.name()) &&
              same(info.overload, schema.overload()) && info.is_mutable == schema.is_mutable(),
          "C gets the same schema");
  for_each_pair<schemacheck_argument_info>(schema.arguments(), require_same_argument,
                                           schemacheck_schema_argument, c);
  for_each_pair<schemacheck_argument_info>(schema.returns(), require_same_argument,
                                           schemacheck_schema_return, c);
  require_same_string(result_of<schemacheck_string>(schemacheck_format, c), format(schema));
  require_same_string(result_of<schemacheck_string>(schemacheck_torch_string, c),
                      torch_string(schema));
}

void require_same_beside_another(Twins other) {
  constexpr std::string_view text = "f(Tensor(a!) x, int size=1) -> Tensor(a!)";
  const ParseResult base = parse(text);
  const Owned<schemacheck_schema> c_base = parse_in_c(text, base, nullptr);
  require(result_of<bool>(schemacheck_equal, c_base.get(), other.c) == (*base == other.cpp),
          "C gets the same equality");
  const Owned<schemacheck_comparison> comparison(
      result_of<schemacheck_comparison*>(schemacheck_compare, c_base.get(), other.c),
      schemacheck_comparison_free);
  require_same_comparison(comparison.get(), compare(*base, other.cpp));
  if (other.cpp.text().size() % 2 == 0) require_same_registries({c_base.get(), *base}, other);
}

void require_same_validation(Twins schema, schemacheck_options* c, ValidateOptions options) {
  if (schema.cpp.text().size() % 3 == 0) {
    options.rules.enable("all");
    options.library_namespace = "lab";
    options.has_out_tag = true;
    for (const schemacheck_status status :
         {schemacheck_options_set_rule(c, "all", true), schemacheck_options_set_namespace(c, "lab"),
          schemacheck_options_set_tags(c, true, false)}) {
      require(status == SCHEMACHECK_OK, "sound options are taken");
    }
  }
  require_same_diagnostics(result_of<schemacheck_diagnostics*>(schemacheck_validate, schema.c, c),
                           validate(schema.cpp, options));
}

}  // namespace

void check_c_api(std::string_view input) {
  const ParseOptions options = parse_options_of(take_variant(input));
  const Owned<schemacheck_options> c_options = c_options_like(options);
  const ParseResult parsed = parse(input, options);
  if (const Owned<schemacheck_schema> c = parse_in_c(input, parsed, c_options.get())) {
    require_same_schema(c.get(), *parsed);
    require_same_beside_another({c.get(), *parsed});
    require_same_validation({c.get(), *parsed}, c_options.get(), {.torch = options.torch});
  }
  require_same_rule(parsed ? parsed->name() : parsed.diagnostics().front().code);
  // A whole check takes as long as ten of the rest.
  if (input.size() % 16 == 0) require_same_report(input);
  const std::string terminated(input);
  const bool is_taken =
      schemacheck_options_set_torch(c_options.get(), terminated.c_str()) == SCHEMACHECK_OK;
  require(is_taken == parse_torch_range(terminated.c_str()).has_value(),
          "C reads the same releases");
}

}  // namespace schemacheck::fuzz
