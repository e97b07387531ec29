#pragma once

#include <cstddef>
#include <new>
#include <string_view>

#include <schemacheck/schemacheck.h>
#include <schemacheck/diagnostic.hpp>

namespace schemacheck::c_api {

/// Runs the body of a C function if no `required` pointer is null, and lets no exception out.
template <typename Body>
schemacheck_status guard(Body body, const auto*... required) noexcept {
  if ((!required || ...)) return SCHEMACHECK_NULL_ARGUMENT;
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return SCHEMACHECK_OUT_OF_MEMORY;
  } catch (...) {
    return SCHEMACHECK_INTERNAL_ERROR;
  }
}

template <typename Output>
void clear(Output* output) noexcept {
  if (output != nullptr) *output = {};
}

/// Sets `*output` to what `make` returns, or to zero on failure.
template <typename Output, typename Make>
schemacheck_status produce(Output* output, Make make, const auto*... required) noexcept {
  clear(output);
  const auto body = [&] {
    *output = make();
    return SCHEMACHECK_OK;
  };
  return guard(body, output, required...);
}

/// Sets `*output` to the converted item at `index` of the sequence that `get_items` returns.
template <typename Output, typename GetItems, typename Convert>
schemacheck_status produce_item(Output* output, GetItems get_items, std::size_t index,
                                Convert convert, const void* owner) noexcept {
  clear(output);
  const auto body = [&] {
    const auto items = get_items();
    if (index >= items.size()) return SCHEMACHECK_INVALID_ARGUMENT;
    *output = convert(items[index]);
    return SCHEMACHECK_OK;
  };
  return guard(body, output, owner);
}

/// Sets `*output` to the converted item that `find` points to. Null means that a name is unknown.
template <typename Output, typename Find, typename Convert>
schemacheck_status produce_found(Output* output, Find find, Convert convert,
                                 const auto*... required) noexcept {
  clear(output);
  const auto body = [&] {
    const auto* const found = find();
    if (found == nullptr) return SCHEMACHECK_INVALID_ARGUMENT;
    *output = convert(*found);
    return SCHEMACHECK_OK;
  };
  return guard(body, output, required...);
}

/// Whether a C constant and a C++ enumerator have one value, which lets a cast convert them.
constexpr bool same_value(auto constant, auto enumerator) {
  return static_cast<int>(constant) == static_cast<int>(enumerator);
}

inline schemacheck_span to_c(Span span) { return {span.begin, span.end}; }

/// Never a null pointer, which `printf` and `memcpy` may not be given even for no bytes.
inline schemacheck_view to_c(std::string_view text) {
  return {text.empty() ? "" : text.data(), text.size()};
}

schemacheck_string copy_to_c(std::string_view text);

}  // namespace schemacheck::c_api
