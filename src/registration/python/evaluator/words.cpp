#include "registration/python/evaluator/words.hpp"

#include "support/ascii.hpp"
#include "support/search.hpp"
#include "support/word_map.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// Whether `test(before, rest)` holds where `anchor` starts `rest`.
template <typename Test>
bool any_mention(std::string_view text, std::string_view anchor, const Test& test) {
  for (std::size_t at = 0; (at = support::search(text, anchor, at)) != std::string_view::npos;
       at += anchor.size()) {
    if (test(text.substr(0, at), text.substr(at))) return true;
  }
  return false;
}

std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), support::is_word_part)};
}

bool is_library_mention(std::string_view before, std::string_view rest) {
  if (before.ends_with('L')) {
    before.remove_suffix(1);
    return rest.starts_with("ibrary(") && (before.empty() || !support::is_word_part(before.back()));
  }
  return before.ends_with("_scoped_l") || before.ends_with("torch.l") ||
         before.ends_with("torch._l") ||
         (before.ends_with(" l") && contains(before.substr(before.rfind('\n') + 1), "import"));
}

/// A name that nothing binds is taken for PyTorch's.
bool is_bare_definer(std::string_view before, std::string_view /*rest*/) {
  if (!before.ends_with("custom") && !before.ends_with("triton")) return false;
  before.remove_suffix(std::string_view("custom").size());
  return before.empty() || (before.back() != '.' && !support::is_word_part(before.back()));
}

bool is_method_call(std::string_view before, std::string_view rest) {
  rest.remove_prefix(leading_word(rest).size());
  return (before.ends_with('.') || before.ends_with('@') || before.ends_with("py_")) &&
         (rest.starts_with('(') || rest.starts_with(" ("));
}

bool is_registering_mention(std::string_view before, std::string_view rest) {
  const std::string_view word = leading_word(rest);
  return is_registering_word(word) || word == "register_effectful_op" ||
         (word == "register_custom_op" && before.ends_with("direct_"));
}

}  // namespace

bool is_common_word(std::string_view word) { return word == "define" || word == "impl"; }

bool is_registering_word(std::string_view word) {
  static const support::WordSet words(
      "Library _register_effectful_op _register_fake _scoped_library custom_op define "
      "direct_register_custom_op has_side_effect impl impl_abstract infer_schema py_impl "
      "register_autocast register_autograd register_decomposition register_effect register_fake "
      "register_kernel register_lowering register_meta register_torch_dispatch register_vmap "
      "triton_op");
  return words.contains(word);
}

bool may_register_alone(std::string_view text, const Options& options) {
  const auto has = [&](std::string_view word) {
    return support::search(text, word) != std::string_view::npos;
  };
  const auto is_called = [&](const std::string& function) { return has(last_name(function)); };
  return any_mention(text, "ibrary", is_library_mention) ||
         any_mention(text, "_op(", is_bare_definer) ||
         any_mention(text, "register_", is_registering_mention) ||
         any_mention(text, "define", is_method_call) || any_mention(text, "impl", is_method_call) ||
         has("mutates_args") || has("(Tensor ") || has("torch._custom_op") ||
         has("has_side_effect") || std::ranges::any_of(options.python_wrappers, is_called) ||
         std::ranges::any_of(options.python_operators, is_called, &PythonOperator::function);
}

}  // namespace schemacheck::registration::python::evaluator
