/* Calls every function of the C interface, rightly and wrongly. */
#include <assert.h>
#include <string.h>

#include <schemacheck/schemacheck.h>

#define OK(call) assert(schemacheck_##call == SCHEMACHECK_OK)
#define INVALID(call) assert(schemacheck_##call == SCHEMACHECK_INVALID_ARGUMENT)
#define NULL_ERROR(call) assert(schemacheck_##call == SCHEMACHECK_NULL_ARGUMENT)

static bool is(schemacheck_view view, const char* text) {
  return view.size == strlen(text) && memcmp(view.data, text, view.size) == 0;
}

static bool take(schemacheck_string* string, const char* text) {
  const bool same = string->size == strlen(text) && strcmp(string->data, text) == 0;
  schemacheck_string_free(string);
  return same && string->data == NULL;
}

static bool covers(schemacheck_span span, uint32_t begin, uint32_t end) {
  return span.begin == begin && span.end == end;
}

static schemacheck_schema* try_parse(const char* text, const schemacheck_options* options) {
  schemacheck_schema* schema;
  schemacheck_diagnostics* errors;
  const schemacheck_status status =
      schemacheck_parse(text, strlen(text), options, &schema, &errors);
  assert(status == (schema ? SCHEMACHECK_OK : SCHEMACHECK_REFUSED) && !schema != !errors);
  schemacheck_diagnostics_free(errors);
  return schema;
}

static bool parses(const char* text, const schemacheck_options* options) {
  schemacheck_schema* schema = try_parse(text, options);
  const bool parsed = schema != NULL;
  schemacheck_schema_free(schema);
  return parsed;
}

static bool fires(const char* code, const char* text, const schemacheck_options* options) {
  schemacheck_schema* schema = try_parse(text, options);
  schemacheck_diagnostics* found;
  schemacheck_diagnostic_info info;
  bool fired = false;
  OK(validate(schema, options, &found));
  schemacheck_schema_free(schema);
  for (size_t i = 0; schemacheck_diagnostics_get(found, i, &info) == SCHEMACHECK_OK; ++i) {
    fired = fired || is(info.code, code);
  }
  schemacheck_diagnostics_free(found);
  return fired;
}

static void walks_and_prints(void) {
  char text[] =
      "lab::mix.v( Tensor(a! -> b)[] xs,SymInt[2] n=3,*,float eps=5e-1,str s='a\\n' )->int r";
  schemacheck_schema* schema = try_parse(text, NULL);
  schemacheck_schema_info whole;
  schemacheck_argument_info argument;
  schemacheck_type type;
  schemacheck_type_info type_info;
  schemacheck_alias_info alias;
  schemacheck_value value;
  schemacheck_value_info value_info;
  schemacheck_view name;
  schemacheck_string printed;
  memset(text, 0, sizeof text);

  OK(schema_describe(schema, &whole));
  assert(is(whole.name, "lab::mix") && is(whole.namespace_name, "lab") && is(whole.overload, "v"));
  assert(covers(whole.name_span, 0, 8) && covers(whole.overload_span, 9, 10));
  assert(whole.text.size == sizeof text - 1 && covers(whole.span, 0, sizeof text - 1));
  assert(whole.argument_count == 4 && whole.return_count == 1);
  assert(whole.is_mutable && !whole.is_vararg && !whole.is_varret);

  OK(schema_argument(schema, 0, &argument));
  assert(is(argument.name, "xs") && covers(argument.span, 12, 32) && argument.is_write);
  assert(argument.has_alias && !argument.has_default && !argument.has_list_size);
  NULL_ERROR(value_describe(argument.default_value, &value_info));
  NULL_ERROR(value_element(argument.default_value, 0, &value));
  OK(alias_describe(argument.alias, &alias));
  assert(alias.has_element && alias.before_count == 0);
  OK(alias_before(alias.element, 0, &name));
  assert(is(name, "a"));
  OK(alias_after(alias.element, 0, &name));
  assert(is(name, "b"));
  INVALID(alias_after(alias.element, 1, &name));
  assert(name.data == NULL);

  OK(schema_argument(schema, 1, &argument));
  assert(argument.has_list_size && argument.list_size == 2 && !argument.is_kwarg_only);
  NULL_ERROR(alias_describe(argument.alias, &alias));
  NULL_ERROR(alias_before(argument.alias, 0, &name));
  NULL_ERROR(alias_after(argument.alias, 0, &name));
  OK(type_torch_string(argument.type, &printed));
  assert(take(&printed, "SymInt[]"));
  OK(type_element(argument.type, 0, &type));
  OK(type_describe(type, &type_info));
  assert(type_info.kind == SCHEMACHECK_TYPE_SYM_INT && type_info.fake_kind == SCHEMACHECK_TYPE_INT);
  assert(is(type_info.spelling, "SymInt") && type_info.element_count == 0);
  INVALID(type_element(argument.type, 1, &type));
  NULL_ERROR(type_describe(type, &type_info));
  NULL_ERROR(type_element(type, 0, &type));
  NULL_ERROR(type_torch_string(type, &printed));
  OK(value_element(argument.default_value, 1, &value));
  OK(value_describe(value, &value_info));
  assert(value_info.kind == SCHEMACHECK_VALUE_INT && value_info.integer == 3);
  INVALID(value_element(argument.default_value, 2, &value));

  OK(schema_argument(schema, 2, &argument));
  OK(value_describe(argument.default_value, &value_info));
  assert(value_info.kind == SCHEMACHECK_VALUE_FLOAT && value_info.number == 0.5);
  assert(is(value_info.spelling, "5e-1") && argument.is_kwarg_only);
  OK(schema_argument(schema, 3, &argument));
  OK(value_describe(argument.default_value, &value_info));
  assert(value_info.kind == SCHEMACHECK_VALUE_STRING && is(value_info.string, "a\n"));
  INVALID(schema_argument(schema, 4, &argument));
  OK(schema_return(schema, 0, &argument));
  assert(is(argument.name, "r"));
  INVALID(schema_return(schema, SIZE_MAX, &argument));
  schemacheck_schema_free(schema);

  schema = try_parse("f( float eps=5e-1 )->( )", NULL);
  OK(format(schema, &printed));
  assert(take(&printed, "f(float eps=5e-1) -> ()"));
  OK(torch_string(schema, &printed));
  assert(take(&printed, "f(float eps=0.5) -> ()"));
  schemacheck_schema_free(schema);
}

static void names_the_kinds_of_types(void) {
  static const struct {
    const char* text;
    schemacheck_type_kind kind;
  } cases[] = {{"f(Tensor x) -> ()", SCHEMACHECK_TYPE_TENSOR},
               {"f(Dict(str, int) x) -> ()", SCHEMACHECK_TYPE_DICT},
               {"f(Scalar x) -> ()", SCHEMACHECK_TYPE_SCALAR},
               {"f(int? x) -> ()", SCHEMACHECK_TYPE_OPTIONAL},
               {"f(Stream x) -> ()", SCHEMACHECK_TYPE_STREAM},
               {"f(Layout x) -> ()", SCHEMACHECK_TYPE_LAYOUT},
               {"f(Union(int, str) x) -> ()", SCHEMACHECK_TYPE_UNION}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    schemacheck_schema* schema = try_parse(cases[i].text, NULL);
    schemacheck_argument_info argument;
    schemacheck_type_info type;
    OK(schema_argument(schema, 0, &argument));
    OK(type_describe(argument.type, &type));
    assert(type.kind == cases[i].kind);
    schemacheck_schema_free(schema);
  }
}

static void reads_diagnostics(void) {
  const char text[] = "f(int64_t n) -> () and what lies past the size";
  schemacheck_schema* schema;
  schemacheck_diagnostics* errors;
  schemacheck_diagnostic_info error;
  schemacheck_note_info note;
  schemacheck_edit_info edit;
  size_t count;
  assert(schemacheck_parse(text, 18, NULL, &schema, &errors) == SCHEMACHECK_REFUSED);
  OK(diagnostics_count(errors, &count));
  OK(diagnostics_get(errors, 0, &error));
  assert(count == 1 && is(error.code, "unknown-type") && is(error.group, "parse"));
  assert(is(error.message, "unknown type `int64_t`") && covers(error.span, 2, 9));
  assert(error.severity == SCHEMACHECK_SEVERITY_ERROR && error.fix_is_safe);
  OK(diagnostics_note(errors, 0, error.note_count - 1, &note));
  assert(note.is_help && !note.has_span && is(note.message, "write `int`"));
  OK(diagnostics_edit(errors, 0, 0, &edit));
  assert(error.edit_count == 1 && covers(edit.span, 2, 9) && is(edit.text, "int"));
  INVALID(diagnostics_note(errors, 0, error.note_count, &note));
  INVALID(diagnostics_note(errors, 1, 0, &note));
  INVALID(diagnostics_edit(errors, 0, 1, &edit));
  INVALID(diagnostics_edit(errors, 1, 0, &edit));
  NULL_ERROR(diagnostics_count(errors, NULL));
  NULL_ERROR(diagnostics_get(errors, 0, NULL));
  schemacheck_diagnostics_free(errors);
}

/* Each option turns a verdict round. */
#define TURNS(verdict, call)   \
  OK(options_new(&options));   \
  before = (verdict);          \
  OK(options_##call);          \
  assert(before != (verdict)); \
  schemacheck_options_free(options)

static void honours_options(void) {
  schemacheck_options* options;
  bool before;
  TURNS(fires("native-out", "f.out(*, Tensor(a!) out) -> Tensor", options),
        set_dialect(options, SCHEMACHECK_DIALECT_NATIVE));
  TURNS(parses("f(t x) -> t", options), set_dialect(options, SCHEMACHECK_DIALECT_SCRIPT));
  TURNS(parses("f(SymBool x) -> ()", options), set_torch(options, "1.13..2.14"));
  TURNS(parses("f(Queue x) -> ()", options), add_opaque_type(options, "Queue"));
  TURNS(parses("f() -> ()", options), set_limit(options, SCHEMACHECK_LIMIT_BYTES, 8));
  TURNS(parses("f(int[][][] x) -> ()", options), set_limit(options, SCHEMACHECK_LIMIT_DEPTH, 1));
  TURNS(parses("f(int[3] x=1) -> ()", options), set_limit(options, SCHEMACHECK_LIMIT_REPEAT, 2));
  TURNS(parses("f(Union(int, str, bool) x) -> ()", options),
        set_limit(options, SCHEMACHECK_LIMIT_UNION_MEMBERS, 2));
  TURNS(fires("no-effect", "f(Tensor x) -> ()", options), set_rule(options, "no-effect", false));
  TURNS(fires("prefer-symint", "f(Tensor x, int[] size) -> Tensor", options),
        set_rule(options, "style", true));
  TURNS(fires("namespace-mismatch", "lab::f() -> int", options), set_namespace(options, "shop"));
  TURNS(fires("tag-mismatch", "f(Tensor x) -> Tensor", options), set_tags(options, true, false));

  OK(options_new(&options));
  INVALID(options_set_dialect(options, 3));
  INVALID(options_set_dialect(options, -1));
  INVALID(options_set_limit(options, 4, 1));
  INVALID(options_set_torch(options, "2.14..2.4"));
  INVALID(options_set_rule(options, "no-such-rule", true));
  NULL_ERROR(options_set_torch(options, NULL));
  NULL_ERROR(options_set_rule(options, NULL, true));
  NULL_ERROR(options_set_namespace(options, NULL));
  NULL_ERROR(options_add_opaque_type(options, NULL));
  schemacheck_options_free(options);
}

static void compares(void) {
  schemacheck_schema* before = try_parse("f(int n=1) -> int", NULL);
  schemacheck_schema* after = try_parse("f( int n=2) -> int", NULL);
  schemacheck_comparison* comparison;
  schemacheck_comparison_info info;
  schemacheck_change_info change;
  bool equal;
  OK(equal(before, before, &equal));
  assert(equal);
  OK(equal(before, after, &equal));
  assert(!equal);
  NULL_ERROR(equal(before, NULL, &equal));
  NULL_ERROR(equal(NULL, after, &equal));
  NULL_ERROR(compare(before, NULL, &comparison));
  NULL_ERROR(compare(NULL, after, &comparison));
  NULL_ERROR(compare(before, after, NULL));
  OK(compare(before, after, &comparison));
  schemacheck_schema_free(before);
  schemacheck_schema_free(after);

  OK(comparison_describe(comparison, &info));
  assert(info.change_count == 1 && info.breaking && !info.torch_backward);
  OK(comparison_change(comparison, 0, &change));
  assert(is(change.code, "default-changed") && change.breaking);
  assert(change.message.size > 0 && change.advice.size > 0);
  assert(covers(change.old_span, 8, 9) && covers(change.new_span, 9, 10));
  INVALID(comparison_change(comparison, 1, &change));
  schemacheck_comparison_free(comparison);
}

static void refuses_null(void) {
  schemacheck_schema* schema;
  schemacheck_diagnostics* found;
  schemacheck_string text;
  size_t count;
  NULL_ERROR(parse(NULL, 0, NULL, &schema, &found));
  assert(schema == NULL && found == NULL);
  NULL_ERROR(parse("f() -> ()", 9, NULL, NULL, &found));
  NULL_ERROR(parse("f() -> ()", 9, NULL, &schema, NULL));
  NULL_ERROR(format(NULL, &text));
  NULL_ERROR(torch_string(NULL, &text));
  NULL_ERROR(validate(NULL, NULL, &found));
  NULL_ERROR(schema_describe(NULL, &(schemacheck_schema_info){0}));
  NULL_ERROR(schema_argument(NULL, 0, &(schemacheck_argument_info){0}));
  NULL_ERROR(schema_return(NULL, 0, &(schemacheck_argument_info){0}));
  NULL_ERROR(diagnostics_count(NULL, &count));
  NULL_ERROR(diagnostics_get(NULL, 0, &(schemacheck_diagnostic_info){0}));
  NULL_ERROR(diagnostics_note(NULL, 0, 0, &(schemacheck_note_info){0}));
  NULL_ERROR(diagnostics_edit(NULL, 0, 0, &(schemacheck_edit_info){0}));
  NULL_ERROR(comparison_describe(NULL, &(schemacheck_comparison_info){0}));
  NULL_ERROR(comparison_change(NULL, 0, &(schemacheck_change_info){0}));
  NULL_ERROR(options_new(NULL));
  NULL_ERROR(options_set_dialect(NULL, 0));
  NULL_ERROR(options_set_torch(NULL, "2.8"));
  NULL_ERROR(options_set_limit(NULL, 0, 0));
  NULL_ERROR(options_add_opaque_type(NULL, "Queue"));
  NULL_ERROR(options_set_rule(NULL, "all", true));
  NULL_ERROR(options_set_namespace(NULL, "lab"));
  NULL_ERROR(options_set_tags(NULL, true, true));
  schemacheck_string_free(NULL);
  schemacheck_options_free(NULL);
  schemacheck_comparison_free(NULL);
}

int main(int argc, char** argv) {
  assert(argc == 2 && strcmp(schemacheck_version(), argv[1]) == 0);
  assert(strcmp(schemacheck_status_message(SCHEMACHECK_OUT_OF_MEMORY), "out of memory") == 0);
  assert(strcmp(schemacheck_status_message(-1), "unknown status") == 0);
  walks_and_prints();
  names_the_kinds_of_types();
  reads_diagnostics();
  honours_options();
  compares();
  refuses_null();
  return 0;
}
