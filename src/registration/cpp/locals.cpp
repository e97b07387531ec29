#include "registration/cpp/locals.hpp"

#include "registration/cpp/expression.hpp"
#include "syntax/cpp/variable.hpp"

namespace schemacheck::registration::cpp {

void Locals::declare(Tokens statement, std::size_t level) {
  const syntax::cpp::Variable variable = syntax::cpp::read_variable(statement);
  const Tokens value = variable.value;
  if (variable.name == nullptr || value.empty() || variable.type.empty() ||
      variable.type[0].is("else") || variable.type.back().is_any({".", "->"}))
    return;
  if (!static_text(value) && !as_reference(value.subspan(value[0].is("&") ? 1 : 0))) return;
  values_[variable.name->text].assign(value.begin(), value.end());
  declared_.emplace_back(level, variable.name->text);
}

void Locals::forget_deeper_than(std::size_t level) {
  for (; !declared_.empty() && declared_.back().first > level; declared_.pop_back())
    forget(declared_.back().second);
}

std::vector<Token> Locals::substitute(Tokens arguments) const {
  std::vector<Token> result;
  bool is_in_lambda = false;  // which has names of its own
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    is_in_lambda = is_in_lambda || arguments[i].is("[");
    const bool is_whole = !is_in_lambda && (i == 0 || arguments[i - 1].is_any({"(", ","})) &&
                          (i + 1 == arguments.size() || arguments[i + 1].is_any({")", ","}));
    const auto local = is_whole ? values_.find(arguments[i].text) : values_.end();
    const Tokens value = local != values_.end() ? Tokens(local->second) : arguments.subspan(i, 1);
    result.insert(result.end(), value.begin(), value.end());
  }
  return result;
}

}  // namespace schemacheck::registration::cpp
