/* The C99 interface of libschemacheck_c.so. It shares no C++ type or symbol with its host.
 *
 * Errors     A function that returns a status checks every pointer and handle. Only `options` may
 *            be null, for the defaults. On failure its outputs are zeroed and nothing else changes.
 * Owned      Options, schemas, diagnostics, comparisons and strings live until their `_free`
 *            function, which accepts null. None depends on another, or on the text passed in.
 * Borrowed   Views, and the handles of types, aliases and values, live as long as the owned object
 *            that they came from. They are copied freely and never freed.
 * Threads    Any number of threads may use an object through `const` pointers.
 */
#ifndef SCHEMACHECK_SCHEMACHECK_H
#define SCHEMACHECK_SCHEMACHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
