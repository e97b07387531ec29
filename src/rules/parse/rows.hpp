#pragma once

#include <schemacheck/rules.hpp>

#include "grammar/codes.hpp"

namespace schemacheck::detail::rules {

/// What PyTorch's parser refuses, and the limits.
inline constexpr Rule parse_rules[] = {
    {.code = grammar::codes::syntax_error,
     .group = "parse",
     .summary = "Text that cannot continue the schema",
     .harm = "PyTorch throws while the library loads. In C++ nothing catches that, so `import` "
             "aborts the process.",
     .bad = "lab::blend(Tensor a Tensor b) -> Tensor",
     .good = "lab::blend(Tensor a, Tensor b) -> Tensor"},
    {.code = grammar::codes::invalid_character,
     .group = "parse",
     .summary = "A typographic, invisible or non-ASCII character outside strings and comments",
     .harm = "PyTorch refuses the schema, and quotes a neighbouring character or fails with a "
             "`UnicodeDecodeError`.",
     .bad = "lab::blur(Tensor img) → Tensor",
     .good = "lab::blur(Tensor img) -> Tensor"},
    {.code = grammar::codes::invalid_name,
     .group = "parse",
     .summary =
         "A reserved word or a malformed name for an operator, overload, argument or alias set",
     .harm = "PyTorch reserves 28 words, and the overload names `default` and `__*`. It refuses "
             "the schema.",
     .bad = "lab::blur(Tensor in) -> Tensor",
     .good = "lab::blur(Tensor input) -> Tensor"},
    {.code = grammar::codes::unknown_type,
     .group = "parse",
     .summary = "A type that schemas do not have, such as a C++ or Python spelling",
     .harm = "PyTorch refuses the schema. Up to 2.3 it took a lower-case name for a type variable "
             "instead, and failed later.",
     .bad = "lab::tile(Tensor img, int64_t n) -> Tensor",
     .good = "lab::tile(Tensor img, int n) -> Tensor"},
    {.code = grammar::codes::invalid_type,
     .group = "parse",
     .summary = "Known types in a combination that PyTorch refuses",
     .harm = "PyTorch refuses a union of one type, a `Dict` key that it cannot hash and a size on "
             "an inner list, mostly without a position.",
     .bad = "lab::crop(Tensor img, int[2][] boxes) -> Tensor",
     .good = "lab::crop(Tensor img, int[][] boxes) -> Tensor"},
    {.code = grammar::codes::invalid_annotation,
     .group = "parse",
     .summary = "A malformed or misplaced alias annotation",
     .harm = "PyTorch refuses the schema, even where the annotation is its own printed form.",
     .bad = "lab::clear(Tensor?(a!) img) -> ()",
     .good = "lab::clear(Tensor(a!)? img) -> ()"},
    {.code = grammar::codes::invalid_default,
     .group = "parse",
     .summary = "A default that PyTorch cannot read for the argument's type",
     .harm = "PyTorch refuses the schema. For an unknown word it underlines the token after it.",
     .bad = "lab::blur(Tensor img, bool fast=true) -> Tensor",
     .good = "lab::blur(Tensor img, bool fast=True) -> Tensor"},
    {.code = grammar::codes::invalid_number,
     .group = "parse",
     .summary = "A number with a suffix or separators, or out of range",
     .harm =
         "PyTorch refuses the schema. For a number out of range it says only `stoll` or `stod`.",
     .bad = "lab::blur(Tensor img, float sigma=0.5f) -> Tensor",
     .good = "lab::blur(Tensor img, float sigma=0.5) -> Tensor"},
    {.code = grammar::codes::invalid_string,
     .group = "parse",
     .summary = "An unclosed string, a prefix or an escape that PyTorch does not know",
     .harm = "PyTorch knows fewer escapes than C++ and Python do, and refuses the schema.",
     .bad = "lab::split(str text, str at=\"\\r\") -> str[]",
     .good = "lab::split(str text, str at=\"\\015\") -> str[]"},
    {.code = grammar::codes::argument_order,
     .group = "parse",
     .summary = "A required argument after a default, or a misplaced `...`",
     .harm = "PyTorch refuses the schema without a position. Up to 2.1, a required argument after "
             "a default crashed it.",
     .bad = "lab::blur(int radius=1, Tensor img) -> Tensor",
     .good = "lab::blur(Tensor img, int radius=1) -> Tensor"},
    {.code = grammar::codes::not_in_release,
     .group = "parse",
     .summary = "A type, constant or device that a release in `--torch` lacks",
     .harm = "The library loads under one release of PyTorch and aborts under another.",
     .bad = "lab::total(Tensor img, Dimname axis) -> Tensor",
     .good = "lab::total(Tensor img, str axis) -> Tensor"},
    {.code = grammar::codes::schema_too_long,
     .group = "parse",
     .summary = "A schema over the limit of 65,536 bytes",
     .harm = "A limit of schemacheck's own, which bounds its time and memory. PyTorch's longest "
             "schema has 1,375 bytes.",
     .bad = "# --max-schema-bytes=32\nlab::blur(Tensor image_to_blur) -> Tensor",
     .good = "# --max-schema-bytes=32\nlab::blur(Tensor img) -> Tensor"},
    {.code = grammar::codes::nesting_too_deep,
     .group = "parse",
     .summary = "A type nested more than 64 levels deep",
     .harm = "A limit of schemacheck's own. PyTorch has none, and crashes at about 3,000 levels.",
     .bad = "# --max-depth=2\nlab::depth(int[][][] cells) -> int",
     .good = "# --max-depth=2\nlab::depth(int[][] cells) -> int"},
    {.code = grammar::codes::repeat_too_large,
     .group = "parse",
     .summary = "One default repeated more than 1,024 times",
     .harm = "A limit of schemacheck's own. PyTorch builds the whole list, at about 40 bytes an "
             "element.",
     .bad = "lab::pad(Tensor img, int[2000000000] by=1) -> Tensor",
     .good = "lab::pad(Tensor img, int[2] by=1) -> Tensor"},
    {.code = grammar::codes::union_too_large,
     .group = "parse",
     .summary = "A union of more than 128 different types",
     .harm = "A limit of schemacheck's own, because members are merged by comparing them in pairs.",
     .bad = "# --max-union-members=2\nlab::find(Union(int, str, bool) key) -> int",
     .good = "# --max-union-members=2\nlab::find(Union(int, str) key) -> int"},
};

}  // namespace schemacheck::detail::rules
