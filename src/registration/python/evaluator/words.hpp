#pragma once

#include <string_view>

#include "registration/python/names.hpp"
#include "support/search.hpp"

/// The names of PyTorch's functions and methods that register.
namespace schemacheck::registration::python::evaluator {

/// Other libraries use these names too, so they prove nothing by themselves.
inline constexpr std::string_view common_registering_words =
    "define impl custom_op infer_schema Library";
inline constexpr std::string_view rare_registering_words =
    "_register_effectful_op _register_fake _scoped_library has_side_effect impl_abstract py_impl "
    "register_autocast register_autograd register_decomposition register_effect register_fake "
    "register_kernel register_lowering register_meta register_torch_dispatch register_vmap "
    "triton_op";

/// The keywords by which the decorators of other packages take a fake.
inline constexpr std::string_view fake_keywords = "fake_fn fake_func fake_impl gen_fake";

inline bool is_fake_keyword(std::string_view word) {
  static const support::WordSet words(fake_keywords);
  return words.contains(word);
}

inline bool is_registering_word(std::string_view word) {
  static const support::WordSet common(common_registering_words);
  static const support::WordSet rare(rare_registering_words);
  return common.contains(word) || rare.contains(word);
}

/// PyTorch's registering words, and the names of the wrappers that models describe.
inline Words registering_words(const models::Wrappers& wrappers) {
  Words words;
  words.insert_each(common_registering_words);
  words.insert_each(rare_registering_words);
  for (const models::Wrapper& one : wrappers.functions)
    words.insert(word_of(last_name(one.function)));
  return words;
}

/// A word so common that it counts only where it is called.
inline bool is_common_word(std::string_view word) { return word == "define" || word == "impl"; }

using support::contains;

}  // namespace schemacheck::registration::python::evaluator
