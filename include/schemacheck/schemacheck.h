/* The C99 interface of libschemacheck_c.so. It shares no C++ type or symbol with its host.
 *
 * Errors     A function that returns a status checks every pointer and handle. Only `options` may
 *            be null, for the defaults. On failure its outputs are zeroed and nothing else changes.
 * Owned      An object that has a `_free` function, which accepts null, lives until that is called.
 *            None depends on another, or on the text passed in.
 * Borrowed   Views, and the handles of types, aliases and values, live as long as the owned object
 *            that they came from. They are copied freely and never freed.
 * Threads    Any number of threads may use an object through `const` pointers.
 */
#ifndef SCHEMACHECK_SCHEMACHECK_H
#define SCHEMACHECK_SCHEMACHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "version.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum schemacheck_status {
  SCHEMACHECK_OK,
  SCHEMACHECK_REFUSED, /* The text is no schema. */
  SCHEMACHECK_NULL_ARGUMENT,
  SCHEMACHECK_INVALID_ARGUMENT, /* An index out of range, or an unknown constant or name. */
  SCHEMACHECK_OUT_OF_MEMORY,
  SCHEMACHECK_INTERNAL_ERROR /* A bug in the library. */
} schemacheck_status;

/* Both give static text. */
const char* schemacheck_status_message(int status);
const char* schemacheck_version(void);

/* Byte offsets into a schema's text, from 0, with an exclusive end. */
typedef struct schemacheck_span {
  uint32_t begin, end;
} schemacheck_span;

/* Borrowed text, not terminated. Print it with "%.*s". */
typedef struct schemacheck_view {
  const char* data;
  size_t size;
} schemacheck_view;

/* Owned text, with a zero byte after its `size` bytes. */
typedef struct schemacheck_string {
  char* data;
  size_t size;
} schemacheck_string;

void schemacheck_string_free(schemacheck_string* string);

typedef struct schemacheck_options schemacheck_options;
typedef struct schemacheck_schema schemacheck_schema;
typedef struct schemacheck_diagnostics schemacheck_diagnostics;
typedef struct schemacheck_comparison schemacheck_comparison;

/* Parts of a schema. The fields are private; a zeroed handle is null. */
typedef struct schemacheck_type {
  const void* private_block;
  uint32_t private_offset;
} schemacheck_type;

typedef struct schemacheck_alias {
  const void* private_block;
  uint32_t private_offset;
} schemacheck_alias;

typedef struct schemacheck_value {
  const void* private_block;
  uint32_t private_offset;
} schemacheck_value;

/* ---- Options, for parsing and validating. Text arguments are terminated, and are copied. ---- */

enum { SCHEMACHECK_DIALECT_LIBRARY, SCHEMACHECK_DIALECT_SCRIPT, SCHEMACHECK_DIALECT_NATIVE };
enum {
  SCHEMACHECK_LIMIT_BYTES,
  SCHEMACHECK_LIMIT_DEPTH,
  SCHEMACHECK_LIMIT_REPEAT,
  SCHEMACHECK_LIMIT_UNION_MEMBERS
};

schemacheck_status schemacheck_options_new(schemacheck_options** options);
void schemacheck_options_free(schemacheck_options* options);
schemacheck_status schemacheck_options_set_dialect(schemacheck_options* options, int dialect);
/* `releases` is such as "2.8" or "2.4..2.14". */
schemacheck_status schemacheck_options_set_torch(schemacheck_options* options,
                                                 const char* releases);
schemacheck_status schemacheck_options_set_limit(schemacheck_options* options, int limit,
                                                 uint32_t value);
schemacheck_status schemacheck_options_add_opaque_type(schemacheck_options* options,
                                                       const char* name);
/* `name` is a rule's code, a group or "all". */
schemacheck_status schemacheck_options_set_rule(schemacheck_options* options, const char* name,
                                                bool enabled);
/* The namespace of the defining library. */
schemacheck_status schemacheck_options_set_namespace(schemacheck_options* options,
                                                     const char* name);
/* Whether the operator is registered with `Tag.out` and with `Tag.inplace`. */
schemacheck_status schemacheck_options_set_tags(schemacheck_options* options, bool out,
                                                bool inplace);

/* ---- Parsing, printing, validating and comparing ---- */

/* Sets `*schema` with SCHEMACHECK_OK, or `*errors` with SCHEMACHECK_REFUSED. The other is null. */
schemacheck_status schemacheck_parse(const char* text, size_t size,
                                     const schemacheck_options* options,
                                     schemacheck_schema** schema, schemacheck_diagnostics** errors);
void schemacheck_schema_free(schemacheck_schema* schema);

/* Canonical spacing with the author's spelling. It reparses to an equal schema. */
schemacheck_status schemacheck_format(const schemacheck_schema* schema, schemacheck_string* text);
/* What PyTorch's `str(schema)` gives. */
schemacheck_status schemacheck_torch_string(const schemacheck_schema* schema,
                                            schemacheck_string* text);
/* PyTorch's equality, which ignores spelling. */
schemacheck_status schemacheck_equal(const schemacheck_schema* left,
                                     const schemacheck_schema* right, bool* equal);
/* What PyTorch's parser lets through. A clean schema gives an empty list. */
schemacheck_status schemacheck_validate(const schemacheck_schema* schema,
                                        const schemacheck_options* options,
                                        schemacheck_diagnostics** findings);
schemacheck_status schemacheck_compare(const schemacheck_schema* old_schema,
                                       const schemacheck_schema* new_schema,
                                       schemacheck_comparison** comparison);
/* PyTorch's own verdicts, as in a comparison, with no allocation. */
schemacheck_status schemacheck_is_backward_compatible(const schemacheck_schema* old_schema,
                                                      const schemacheck_schema* new_schema,
                                                      bool* verdict);
schemacheck_status schemacheck_is_forward_compatible(const schemacheck_schema* old_schema,
                                                     const schemacheck_schema* new_schema,
                                                     bool* verdict);

/* ---- Walking a schema ---- */

typedef struct schemacheck_schema_info {
  schemacheck_view text; /* The schema's own copy of what was parsed. */
  schemacheck_view name; /* With the namespace, if one is written. */
  schemacheck_view namespace_name, overload;
  schemacheck_span span, name_span, overload_span;
  size_t argument_count, return_count;
  bool is_vararg, is_varret, is_mutable;
} schemacheck_schema_info;

/* An argument or a return. */
typedef struct schemacheck_argument_info {
  schemacheck_view name;
  schemacheck_span span, name_span;
  schemacheck_type type;
  schemacheck_alias alias;         /* Null unless `has_alias`. */
  schemacheck_value default_value; /* Null unless `has_default`. */
  int32_t list_size;               /* The N of `int[N]`, if `has_list_size`. */
  bool has_alias, has_default, has_list_size, is_kwarg_only, is_write;
} schemacheck_argument_info;

schemacheck_status schemacheck_schema_describe(const schemacheck_schema* schema,
                                               schemacheck_schema_info* info);
schemacheck_status schemacheck_schema_argument(const schemacheck_schema* schema, size_t index,
                                               schemacheck_argument_info* info);
schemacheck_status schemacheck_schema_return(const schemacheck_schema* schema, size_t index,
                                             schemacheck_argument_info* info);

typedef enum schemacheck_type_kind {
  SCHEMACHECK_TYPE_ANY_ENUM,
  SCHEMACHECK_TYPE_TENSOR,
  SCHEMACHECK_TYPE_STORAGE,
  SCHEMACHECK_TYPE_TUPLE,
  SCHEMACHECK_TYPE_LIST,
  SCHEMACHECK_TYPE_DICT,
  SCHEMACHECK_TYPE_FLOAT,
  SCHEMACHECK_TYPE_COMPLEX,
  SCHEMACHECK_TYPE_FUTURE,
  SCHEMACHECK_TYPE_AWAIT,
  SCHEMACHECK_TYPE_RREF,
  SCHEMACHECK_TYPE_SCALAR,
  SCHEMACHECK_TYPE_INT,
  SCHEMACHECK_TYPE_NONE,
  SCHEMACHECK_TYPE_STR,
  SCHEMACHECK_TYPE_GENERATOR,
  SCHEMACHECK_TYPE_QUANTIZER,
  SCHEMACHECK_TYPE_BOOL,
  SCHEMACHECK_TYPE_OPTIONAL,
  SCHEMACHECK_TYPE_VARIABLE,
  SCHEMACHECK_TYPE_DEVICE,
  SCHEMACHECK_TYPE_STREAM,
  SCHEMACHECK_TYPE_CLASS,
  SCHEMACHECK_TYPE_OPAQUE,
  SCHEMACHECK_TYPE_CAPSULE,
  SCHEMACHECK_TYPE_QSCHEME,
  SCHEMACHECK_TYPE_LAYOUT,
  SCHEMACHECK_TYPE_SCALAR_TYPE,
  SCHEMACHECK_TYPE_ANY,
  SCHEMACHECK_TYPE_ANY_CLASS,
  SCHEMACHECK_TYPE_SYM_INT,
  SCHEMACHECK_TYPE_SYM_BOOL,
  SCHEMACHECK_TYPE_UNION,
  SCHEMACHECK_TYPE_MEMORY_FORMAT
} schemacheck_type_kind;

typedef struct schemacheck_type_info {
  schemacheck_type_kind kind;
  schemacheck_type_kind fake_kind; /* What PyTorch compares: `SymInt` counts as `int`. */
  schemacheck_view name;           /* Of a variable, a class or an opaque type. */
  schemacheck_view spelling;
  schemacheck_span span;
  size_t element_count; /* One for a list or an optional; key and value for a `Dict`. */
} schemacheck_type_info;

schemacheck_status schemacheck_type_describe(schemacheck_type type, schemacheck_type_info* info);
schemacheck_status schemacheck_type_element(schemacheck_type type, size_t index,
                                            schemacheck_type* element);
/* PyTorch's text for the type, without annotations and list sizes. */
schemacheck_status schemacheck_type_torch_string(schemacheck_type type, schemacheck_string* text);

typedef struct schemacheck_alias_info {
  schemacheck_span span;
  size_t before_count, after_count; /* The alias sets before and after the call. */
  schemacheck_alias element;        /* Of a list's elements. Null unless `has_element`. */
  bool has_element, is_write;
} schemacheck_alias_info;

schemacheck_status schemacheck_alias_describe(schemacheck_alias alias,
                                              schemacheck_alias_info* info);
schemacheck_status schemacheck_alias_before(schemacheck_alias alias, size_t index,
                                            schemacheck_view* name);
schemacheck_status schemacheck_alias_after(schemacheck_alias alias, size_t index,
                                           schemacheck_view* name);

typedef enum schemacheck_value_kind {
  SCHEMACHECK_VALUE_NONE,
  SCHEMACHECK_VALUE_BOOL,
  SCHEMACHECK_VALUE_INT,
  SCHEMACHECK_VALUE_FLOAT,
  SCHEMACHECK_VALUE_COMPLEX,
  SCHEMACHECK_VALUE_STRING,
  SCHEMACHECK_VALUE_DEVICE,
  SCHEMACHECK_VALUE_LIST
} schemacheck_value_kind;

/* A default, as PyTorch reads it. */
typedef struct schemacheck_value_info {
  schemacheck_value_kind kind;
  int64_t integer;         /* An int, a bool, or a device's index with -1 for none. */
  double number;           /* A float, or a complex number's imaginary part. */
  schemacheck_view string; /* A string with its escapes resolved, or a device's type. */
  schemacheck_view spelling;
  schemacheck_span span;
  size_t element_count;
} schemacheck_value_info;

schemacheck_status schemacheck_value_describe(schemacheck_value value,
                                              schemacheck_value_info* info);
schemacheck_status schemacheck_value_element(schemacheck_value value, size_t index,
                                             schemacheck_value* element);

/* ---- Diagnostics, in text order ---- */

typedef enum schemacheck_severity {
  SCHEMACHECK_SEVERITY_ERROR,
  SCHEMACHECK_SEVERITY_WARNING,
  SCHEMACHECK_SEVERITY_NOTE
} schemacheck_severity;

typedef struct schemacheck_diagnostic_info {
  schemacheck_view code, group, message;
  schemacheck_severity severity;
  schemacheck_span span;
  size_t note_count;
  size_t edit_count; /* The fix: edits in text order that never overlap. 0 without a fix. */
  bool fix_is_safe;  /* It has a single sensible reading. Any other fix is a guess. */
} schemacheck_diagnostic_info;

typedef struct schemacheck_note_info {
  schemacheck_view message;
  schemacheck_span span; /* Another place in the text, if `has_span`. */
  bool has_span;
  bool is_help; /* A remedy, as opposed to context. */
} schemacheck_note_info;

/* Replaces `span` with `text`. */
typedef struct schemacheck_edit_info {
  schemacheck_span span;
  schemacheck_view text;
} schemacheck_edit_info;

schemacheck_status schemacheck_diagnostics_count(const schemacheck_diagnostics* diagnostics,
                                                 size_t* count);
schemacheck_status schemacheck_diagnostics_get(const schemacheck_diagnostics* diagnostics,
                                               size_t index, schemacheck_diagnostic_info* info);
schemacheck_status schemacheck_diagnostics_note(const schemacheck_diagnostics* diagnostics,
                                                size_t index, size_t note_index,
                                                schemacheck_note_info* info);
schemacheck_status schemacheck_diagnostics_edit(const schemacheck_diagnostics* diagnostics,
                                                size_t index, size_t edit_index,
                                                schemacheck_edit_info* info);
void schemacheck_diagnostics_free(schemacheck_diagnostics* diagnostics);

/* Both count from 1. A column counts code points, and a tab as one. */
typedef struct schemacheck_line_column {
  uint32_t line, column;
} schemacheck_line_column;

/* An offset past the end counts as the end. */
schemacheck_status schemacheck_locate(const char* text, size_t size, size_t offset,
                                      schemacheck_line_column* position);
/* The command's display of a diagnostic, with carets. `file` is terminated, and may be empty.
 * For this and the next, any other text than the one that was parsed is an invalid argument. */
schemacheck_status schemacheck_render(const char* text, size_t size,
                                      const schemacheck_diagnostics* diagnostics, size_t index,
                                      const char* file, bool color, schemacheck_string* display);
/* The text after a diagnostic's fix. A diagnostic without one is an invalid argument. */
schemacheck_status schemacheck_apply_fix(const char* text, size_t size,
                                         const schemacheck_diagnostics* diagnostics, size_t index,
                                         schemacheck_string* fixed);

/* ---- Comparisons ---- */

typedef struct schemacheck_comparison_info {
  size_t change_count;
  bool breaking, breaks_forward;      /* Whether any change is, or does. */
  bool torch_backward, torch_forward; /* PyTorch's own verdicts, false where it raises. */
} schemacheck_comparison_info;

typedef struct schemacheck_change_info {
  schemacheck_view code, message, advice;
  schemacheck_span old_span, new_span; /* In each version's text. */
  bool breaking;       /* Callers of the old version fail, or change meaning, on the new. */
  bool breaks_forward; /* Callers of the new version do so on the old. */
} schemacheck_change_info;

schemacheck_status schemacheck_comparison_describe(const schemacheck_comparison* comparison,
                                                   schemacheck_comparison_info* info);
schemacheck_status schemacheck_comparison_change(const schemacheck_comparison* comparison,
                                                 size_t index, schemacheck_change_info* info);
void schemacheck_comparison_free(schemacheck_comparison* comparison);

/* ---- Rules, whose text is static ---- */

typedef struct schemacheck_rule_info {
  schemacheck_view code, group;
  schemacheck_view summary, harm, limits; /* What it fires on, why, and where it stays quiet. */
  schemacheck_view bad, good;             /* An example that fires it, and that example repaired. */
  schemacheck_severity severity;
  bool on_by_default;
} schemacheck_rule_info;

size_t schemacheck_rule_count(void);
schemacheck_status schemacheck_rule_get(size_t index, schemacheck_rule_info* info);
schemacheck_status schemacheck_rule_find(const char* code, schemacheck_rule_info* info);

/* ---- Registries: operators by name and overload, in the order of adding ---- */

typedef struct schemacheck_registry schemacheck_registry;
typedef struct schemacheck_registry_changes schemacheck_registry_changes;

schemacheck_status schemacheck_registry_new(schemacheck_registry** registry);
void schemacheck_registry_free(schemacheck_registry* registry);
/* Adds a copy. `library_namespace`, which may be "", serves a schema that writes none. Gives
 * SCHEMACHECK_INVALID_ARGUMENT if the name and overload are taken. */
schemacheck_status schemacheck_registry_add(schemacheck_registry* registry,
                                            const schemacheck_schema* schema,
                                            const char* library_namespace);
schemacheck_status schemacheck_registry_count(const schemacheck_registry* registry, size_t* count);
/* These two give an owned copy. An absent operator is SCHEMACHECK_INVALID_ARGUMENT. */
schemacheck_status schemacheck_registry_get(const schemacheck_registry* registry, size_t index,
                                            schemacheck_schema** schema);
schemacheck_status schemacheck_registry_find(const schemacheck_registry* registry, const char* name,
                                             const char* overload, schemacheck_schema** schema);

typedef enum schemacheck_operator_status {
  SCHEMACHECK_OPERATOR_ADDED,
  SCHEMACHECK_OPERATOR_REMOVED,
  SCHEMACHECK_OPERATOR_CHANGED
} schemacheck_operator_status;

typedef struct schemacheck_operator_change_info {
  schemacheck_view name; /* `ns::op.overload` */
  schemacheck_operator_status status;
  const schemacheck_comparison* comparison; /* Borrowed. */
} schemacheck_operator_change_info;

/* The removed and changed operators in the old order, then the added ones in the new order. */
schemacheck_status schemacheck_registry_compare(const schemacheck_registry* old_registry,
                                                const schemacheck_registry* new_registry,
                                                schemacheck_registry_changes** changes);
schemacheck_status schemacheck_registry_changes_count(const schemacheck_registry_changes* changes,
                                                      size_t* count);
schemacheck_status schemacheck_registry_changes_get(const schemacheck_registry_changes* changes,
                                                    size_t index,
                                                    schemacheck_operator_change_info* info);
void schemacheck_registry_changes_free(schemacheck_registry_changes* changes);

/* ---- Binding a call, as `torch.ops` does ---- */

typedef struct schemacheck_binding schemacheck_binding;

typedef struct schemacheck_call_argument {
  const char* keyword; /* Null or "" for a positional argument. */
  const char* type;    /* As a schema writes it, such as "int[]". Null or "" if unknown. */
} schemacheck_call_argument;

typedef struct schemacheck_call {
  const schemacheck_call_argument* arguments; /* May be null if there are none. */
  size_t argument_count;
  size_t result_count; /* How many returns the caller expects, if `has_result_count`. */
  bool has_result_count;
} schemacheck_call;

typedef struct schemacheck_binding_info {
  const schemacheck_schema* schema; /* Borrowed: the one that takes the call, or null. */
  size_t mismatch_count;            /* One for each candidate that was tried and failed. */
} schemacheck_binding_info;

/* What fills one argument of the schema. */
typedef struct schemacheck_bound_argument_info {
  size_t argument; /* An index into the call's arguments, unless `uses_default`. */
  bool uses_default;
} schemacheck_bound_argument_info;

typedef enum schemacheck_mismatch_kind {
  SCHEMACHECK_MISMATCH_TOO_MANY_ARGUMENTS,
  SCHEMACHECK_MISMATCH_KEYWORD_ONLY,
  SCHEMACHECK_MISMATCH_UNKNOWN_KEYWORD,
  SCHEMACHECK_MISMATCH_GIVEN_TWICE,
  SCHEMACHECK_MISMATCH_MISSING_ARGUMENT,
  SCHEMACHECK_MISMATCH_WRONG_TYPE,
  SCHEMACHECK_MISMATCH_INVALID_TYPE, /* The call's own type text does not parse. */
  SCHEMACHECK_MISMATCH_RESULT_COUNT
} schemacheck_mismatch_kind;

typedef struct schemacheck_mismatch_info {
  schemacheck_view overload; /* Of the candidate. */
  schemacheck_view message;
  schemacheck_mismatch_kind kind;
  size_t argument;  /* The call's argument at fault, if `has_argument`. */
  size_t parameter; /* The schema's argument concerned, if `has_parameter`. */
  bool has_argument, has_parameter;
} schemacheck_mismatch_info;

/* A call that does not fit still gives SCHEMACHECK_OK and a binding, which says why. */
schemacheck_status schemacheck_bind_call(const schemacheck_schema* schema,
                                         const schemacheck_call* call,
                                         const schemacheck_options* options,
                                         schemacheck_binding** binding);
/* Binds to the first overload that fits. An absent name is SCHEMACHECK_INVALID_ARGUMENT. */
schemacheck_status schemacheck_registry_bind_call(const schemacheck_registry* registry,
                                                  const char* name, const schemacheck_call* call,
                                                  const schemacheck_options* options,
                                                  schemacheck_binding** binding);
schemacheck_status schemacheck_binding_describe(const schemacheck_binding* binding,
                                                schemacheck_binding_info* info);
/* `index` counts the arguments of the schema that takes the call. */
schemacheck_status schemacheck_binding_argument(const schemacheck_binding* binding, size_t index,
                                                schemacheck_bound_argument_info* info);
schemacheck_status schemacheck_binding_mismatch(const schemacheck_binding* binding, size_t index,
                                                schemacheck_mismatch_info* info);
void schemacheck_binding_free(schemacheck_binding* binding);

/* ---- Whole projects. A library built without SCHEMACHECK_BUILD_CHECKER lacks these. ---- */

typedef struct schemacheck_checker schemacheck_checker;
typedef struct schemacheck_report schemacheck_report;

schemacheck_status schemacheck_checker_new(schemacheck_checker** checker);
void schemacheck_checker_free(schemacheck_checker* checker);
/* As the command's `--key=value`. A bad setting is among the failures of the report. */
schemacheck_status schemacheck_checker_set(schemacheck_checker* checker, const char* key,
                                           const char* value);
/* Uses this settings file in place of the one nearest to the paths, or none for "". */
schemacheck_status schemacheck_checker_set_config(schemacheck_checker* checker, const char* path);
/* A file or folder on disk. */
schemacheck_status schemacheck_checker_add_path(schemacheck_checker* checker, const char* path);
/* Stands in for the file with that name, or is a file of its own. */
schemacheck_status schemacheck_checker_add_text(schemacheck_checker* checker, const char* path,
                                                const char* text, size_t size);
/* Neither prints nor writes. It gives SCHEMACHECK_OK whatever it finds, so look at `passed`. */
schemacheck_status schemacheck_checker_check(const schemacheck_checker* checker,
                                             schemacheck_report** report);

typedef struct schemacheck_report_info {
  size_t diagnostic_count, operator_count;
  size_t failure_count; /* Reasons why the job, or a part of it, could not be done. */
  bool passed;          /* Whether the command would exit with 0. */
} schemacheck_report_info;

/* Lines and columns count from 1, a column in code points. Ends are exclusive. */
typedef struct schemacheck_place {
  schemacheck_view file;
  uint32_t line, column, end_line, end_column;
  schemacheck_span bytes; /* In the file as it is stored, as are the spans below. */
} schemacheck_place;

typedef struct schemacheck_file_diagnostic_info {
  schemacheck_diagnostic_info diagnostic;
  schemacheck_place place;
} schemacheck_file_diagnostic_info;

typedef struct schemacheck_file_note_info {
  schemacheck_view message;
  schemacheck_place place; /* Possibly in another file, if `has_place`. */
  bool has_place, is_help;
} schemacheck_file_note_info;

typedef enum schemacheck_origin {
  SCHEMACHECK_ORIGIN_WRITTEN,
  SCHEMACHECK_ORIGIN_HINTS, /* Inferred from a Python function. */
  SCHEMACHECK_ORIGIN_KERNEL /* Inferred from a C++ function. */
} schemacheck_origin;

typedef struct schemacheck_file_operator_info {
  const schemacheck_schema* schema; /* Borrowed. With the namespace of its library, if known. */
  schemacheck_place place;
  schemacheck_origin origin;
} schemacheck_file_operator_info;

enum {
  SCHEMACHECK_FORMAT_HUMAN,
  SCHEMACHECK_FORMAT_SHORT,
  SCHEMACHECK_FORMAT_JSON,
  SCHEMACHECK_FORMAT_SARIF,
  SCHEMACHECK_FORMAT_GITHUB
};

schemacheck_status schemacheck_report_describe(const schemacheck_report* report,
                                               schemacheck_report_info* info);
schemacheck_status schemacheck_report_diagnostic(const schemacheck_report* report, size_t index,
                                                 schemacheck_file_diagnostic_info* info);
schemacheck_status schemacheck_report_note(const schemacheck_report* report, size_t index,
                                           size_t note_index, schemacheck_file_note_info* info);
schemacheck_status schemacheck_report_edit(const schemacheck_report* report, size_t index,
                                           size_t edit_index, schemacheck_edit_info* info);
schemacheck_status schemacheck_report_operator(const schemacheck_report* report, size_t index,
                                               schemacheck_file_operator_info* info);
schemacheck_status schemacheck_report_failure(const schemacheck_report* report, size_t index,
                                              schemacheck_view* message);
/* What the command prints on stdout. */
schemacheck_status schemacheck_report_render(const schemacheck_report* report, int format,
                                             schemacheck_string* text);
void schemacheck_report_free(schemacheck_report* report);

/* As `schemacheck show`. Its report has a profile of each operator, and an `operator_count` of 0.
 */
schemacheck_status schemacheck_checker_show(const schemacheck_checker* checker,
                                            schemacheck_report** report);

typedef struct schemacheck_profile_counts {
  size_t profile_count, skipped_count;
} schemacheck_profile_counts;

typedef struct schemacheck_profile_info {
  schemacheck_view name, overload, text;
  schemacheck_place place;
  schemacheck_origin origin;
  size_t binding_count, caller_count, argument_count, result_count;
  schemacheck_view suggested_fake; /* A `register_fake` in Python, or empty. */
} schemacheck_profile_info;

typedef enum schemacheck_role {
  SCHEMACHECK_ROLE_KERNEL, /* Also a Meta kernel. */
  SCHEMACHECK_ROLE_FAKE,
  SCHEMACHECK_ROLE_BACKWARD,
  SCHEMACHECK_ROLE_EFFECT,
  SCHEMACHECK_ROLE_OTHER
} schemacheck_role;

typedef struct schemacheck_bound_function_info {
  schemacheck_role role;
  schemacheck_view key, function; /* Each is empty if it is not known. */
  schemacheck_place place;
} schemacheck_bound_function_info;

typedef struct schemacheck_reason {
  schemacheck_view message; /* Empty if there is no reason. */
  schemacheck_place place;
} schemacheck_reason;

typedef enum schemacheck_verdict {
  SCHEMACHECK_VERDICT_NO_TENSOR,
  SCHEMACHECK_VERDICT_READ,
  SCHEMACHECK_VERDICT_UNKNOWN,
  SCHEMACHECK_VERDICT_PROBABLY_WRITTEN,
  SCHEMACHECK_VERDICT_WRITTEN
} schemacheck_verdict;

typedef struct schemacheck_argument_profile_info {
  schemacheck_view name;
  schemacheck_verdict verdict;
  schemacheck_reason reason;   /* The store, or where following stopped. */
  schemacheck_view unmodelled; /* The function for which an entry in `models` would help. */
} schemacheck_argument_profile_info;

typedef enum schemacheck_result_verdict {
  SCHEMACHECK_RESULT_NO_FAKE,
  SCHEMACHECK_RESULT_SAME,
  SCHEMACHECK_RESULT_DIFFERENT,
  SCHEMACHECK_RESULT_UNKNOWN
} schemacheck_result_verdict;

typedef struct schemacheck_tensor_profile {
  schemacheck_view dtype, device, shape, strides; /* In Python. Each is empty if it is not known. */
} schemacheck_tensor_profile;

typedef struct schemacheck_result_profile_info {
  schemacheck_result_verdict verdict;
  schemacheck_reason reason;
  schemacheck_tensor_profile kernel, fake;
} schemacheck_result_profile_info;

typedef struct schemacheck_skipped_info {
  schemacheck_view name; /* With `*` for each part that is not known. */
  schemacheck_reason reason;
} schemacheck_skipped_info;

schemacheck_status schemacheck_report_profile_counts(const schemacheck_report* report,
                                                     schemacheck_profile_counts* counts);
schemacheck_status schemacheck_report_profile(const schemacheck_report* report, size_t index,
                                              schemacheck_profile_info* info);
schemacheck_status schemacheck_report_profile_binding(const schemacheck_report* report,
                                                      size_t index, size_t binding_index,
                                                      schemacheck_bound_function_info* info);
schemacheck_status schemacheck_report_profile_caller(const schemacheck_report* report, size_t index,
                                                     size_t caller_index, schemacheck_place* place);
schemacheck_status schemacheck_report_profile_argument(const schemacheck_report* report,
                                                       size_t index, size_t argument_index,
                                                       schemacheck_argument_profile_info* info);
schemacheck_status schemacheck_report_profile_result(const schemacheck_report* report, size_t index,
                                                     size_t result_index,
                                                     schemacheck_result_profile_info* info);
schemacheck_status schemacheck_report_skipped(const schemacheck_report* report, size_t index,
                                              schemacheck_skipped_info* info);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
