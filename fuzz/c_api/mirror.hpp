#pragma once

#include <memory>
#include <string_view>

#include <schemacheck/schemacheck.h>
#include <schemacheck/schemacheck.hpp>

#include "fuzz/support/require.hpp"

// The C API must tell exactly what the C++ API does, and refuse each index one past the end.
namespace schemacheck::fuzz {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// Calls a function whose last parameter is its result.
template <typename Out, typename Function, typename... Arguments>
Out result_of(Function function, Arguments... arguments) {
  Out out{};
  require(function(arguments..., &out) == SCHEMACHECK_OK, "a sound call succeeds");
  return out;
}

/// Hands `visit` each of the `expected` items together with what `get` gives at its index.
template <typename Out, typename Items, typename Visit, typename Get, typename... Owner>
void for_each_pair(const Items& expected, Visit visit, Get get, Owner... owner) {
  std::size_t index = 0;
  for (const auto& item : expected) visit(result_of<Out>(get, owner..., index++), item);
  Out out{};
  require(get(owner..., index, &out) == SCHEMACHECK_INVALID_ARGUMENT, "an index is checked");
}

inline bool same(schemacheck_view view, std::string_view text) {
  return std::string_view(view.data, view.size) == text;
}
inline bool same(schemacheck_span span, Span other) { return Span{span.begin, span.end} == other; }

inline void require_same_string(schemacheck_string string, std::string_view text) {
  require(same({string.data, string.size}, text) && string.data[string.size] == '\0',
          "C gets the same text, terminated", text);
  schemacheck_string_free(&string);
}

inline void require_same_edit(const schemacheck_edit_info& info, const Edit& edit) {
  require(same(info.span, edit.span) && same(info.text, edit.text), "C gets the same edit");
}

/// One schema in both interfaces.
struct Twins {
  const schemacheck_schema* c;
  const Schema& cpp;
};

void require_same_comparison(const schemacheck_comparison* c, const Comparison& comparison);
void require_same_rule(std::string_view code);
/// As two versions of a registry, and as the overloads that a call may mean.
void require_same_registries(Twins base, Twins other);
/// With `text` as the schema of a project's one operator, which has a kernel.
void require_same_report(std::string_view text);

}  // namespace schemacheck::fuzz
