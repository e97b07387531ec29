// The part of the walk that follows a library or a module into the functions that receive it.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "registration/cpp/kernel.hpp"
#include "registration/cpp/visitor.hpp"
#include "support/quote.hpp"
#include "syntax/cpp/variable.hpp"

namespace schemacheck::registration::cpp {
namespace {

constexpr unsigned deepest_hand_over = 8;
constexpr std::size_t most_bytes_followed = std::size_t{16} << 20U;
constexpr std::size_t least_cost_of_following = 4096;

struct OpenCall {
  Name callee;
  std::size_t argument = 0;
  bool is_method = false;
};

/// The innermost call that the tokens end in.
OpenCall open_call_in(Tokens tokens) {
  OpenCall call;
  int depth = 0;
  for (; !tokens.empty() && depth <= 0; tokens = tokens.first(tokens.size() - 1)) {
    depth += tokens.back().nesting();
    if (depth == 0 && tokens.back().is(",")) ++call.argument;
  }
  const Tokens name = syntax::cpp::trailing_type(tokens);
  call.callee = syntax::cpp::name_of_type(name);
  call.is_method =
      name.size() < tokens.size() && tokens[tokens.size() - name.size() - 1].is_any({".", "->"});
  return call;
}

}  // namespace

void Visitor::hand_over(const Registration& call) {
  const Receiver& receiver = *call.receiver;
  const OpenCall open = open_call_in(cursor_.statement());
  if (receiver.kind == Receiver::Kind::Doubtful || open.callee.parts.empty()) return;
  const Callees callees =
      open.is_method ? Callees{} : find_callees(walk_.symbols.files(), call.context, open.callee);
  Declarations definitions = callees.seen;
  definitions.insert(definitions.end(), callees.linked.begin(), callees.linked.end());
  std::erase_if(definitions, [](const Declaration* one) { return !one->is_definition; });
  bool is_followed = false;
  for (const Declaration* function : definitions) {
    Registration one = call;
    if (definitions.size() > 1) one.branches.push_back(walk_.new_branch());
    is_followed = follow(*function, open.argument, one) || is_followed;
  }
  if (!is_followed && receiver.kind == Receiver::Kind::Library &&
      receiver.block != Library::Kind::Impl) {
    builder(call).skip(fmt::format("the library is handed to {}, which cannot be followed",
                                   support::quote(open.callee.text())));
  }
}

bool Visitor::follow(const Declaration& function, std::size_t index, const Registration& call) {
  const syntax::cpp::Expansion list = walk_.symbols.files().parameters_of(function);
  const std::vector<syntax::cpp::Variable> parameters = read_parameters(list.tokens);
  if (index >= parameters.size() || function.body.end == 0) return false;
  const syntax::cpp::Variable& parameter = parameters[index];
  if (parameter.name == nullptr) return true;
  // A function that declares a `Library` parameter is read with its own file if no block calls it.
  if (call.receiver->is_loose &&
      is_library_type(walk_.symbols.files(), context_in(function), parameter.type))
    return true;
  walk_.bytes_followed +=
      std::max<std::size_t>(function.body.end - function.body.begin, least_cost_of_following);
  if (depth_ == deepest_hand_over || walk_.bytes_followed > most_bytes_followed) return false;
  Receiver receiver = *call.receiver;
  receiver.name = parameter.name->text;
  receiver.branches = recorded_branches(call.branches);
  walk_.found.filled_parameters.emplace(parameter.name->file, parameter.name->span.begin);
  Visitor(walk_, function.file, function.body, depth_ + 1).read(std::move(receiver));
  return true;
}

}  // namespace schemacheck::registration::cpp
