#include "registration/cpp/adaptor.hpp"

#include <algorithm>
#include <string_view>

#include "syntax/cpp/variable.hpp"

namespace schemacheck::registration::cpp {
namespace {

/// Whether it takes `Args... args`, and its body is `{ return F(args...); }`, perhaps forwarding.
bool only_forwards(const Function& call) {
  const std::string_view spelling = call.parameters[0].type.spelling;
  const std::string_view type = spelling.substr(0, spelling.find_first_of(" .&"));
  const std::optional<syntax::cpp::Expansion> body = call.body_tokens();
  if (std::ranges::count(call.template_parameters(), type) == 0 || !body) return false;
  const Tokens tokens = body->tokens;
  if (tokens.size() < 9 || !tokens[1].is("return") || !tokens[2].is_word() || !tokens[3].is("(") ||
      after_group(tokens, 3) != tokens.size() - 2) {
    return false;
  }
  const Tokens passed = tokens.subspan(4, tokens.size() - 7);
  return split_at_commas(passed, syntax::cpp::Angles::Nest).size() == 1 &&
         (passed.size() == 2 || passed[2].is_any({"forward", "move"}));
}

}  // namespace

// An adaptor is understood if it takes `R (*f)(Args...)` or any `F f`, and returns `f` or a lambda
// with one parameter for each of `Args`.
Binding::Convention convention_behind(const Function& adaptor) {
  using enum Binding::Convention;
  const std::optional<syntax::cpp::Expansion> body = adaptor.body_tokens();
  if (!body || !adaptor.is_template || adaptor.parameters.size() != 1) return Adapted;
  const Tokens tokens = body->tokens;
  if (tokens.size() < 5 || !tokens[1].is("return")) return Adapted;
  if (tokens.size() == 5 && tokens[2].is(adaptor.parameters[0].name)) return Typed;
  const std::size_t open = tokens[2].is("[") ? after_group(tokens, 2) : tokens.size();
  if (open + 1 >= tokens.size() || !tokens[open].is("(") ||
      !adaptor.parameters[0].type.is_pointer) {
    return Adapted;
  }
  const auto parameters =
      read_parameters(tokens.subspan(open + 1, after_group(tokens, open) - open - 2));
  const bool is_one_for_each =
      parameters.size() == 1 && parameters[0].is_pack && adaptor.template_parameters().size() == 2;
  return is_one_for_each ? Converted : Adapted;
}

Tokens adapted_function(const Reference& reference) {
  Tokens arguments = reference.template_arguments;
  const Tokens path = reference.path;
  const auto open = std::ranges::find_if(path, [](const Token& token) { return token.is("<"); });
  if (const auto at = static_cast<std::size_t>(open - path.begin()); at + 2 < path.size()) {
    arguments = path.subspan(at + 1, std::max(after_group(path, at), at + 2) - at - 2);
  }
  // Before C++17, the function's type comes first: `Adaptor<decltype(&f), &f>`.
  if (arguments.size() > 1 && arguments[0].is("decltype")) {
    arguments = arguments.subspan(std::min(after_group(arguments, 1) + 1, arguments.size()));
  }
  return !arguments.empty() && arguments[0].is("&") ? arguments : Tokens();
}

Binding::Convention convention_through(const Function& call) {
  using enum Binding::Convention;
  const bool is_all_pack =
      call.parameters.size() == 1 && call.parameters[0].kind == Parameter::Kind::Rest;
  if (!is_all_pack) return Adapted;
  return only_forwards(call) ? Typed : Flattened;
}

}  // namespace schemacheck::registration::cpp
