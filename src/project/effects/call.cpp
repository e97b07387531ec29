#include "project/effects/call.hpp"

#include <algorithm>

namespace schemacheck::project::effects {

using ParameterKind = semantic::Parameter::Kind;

std::size_t Call::positional_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      arguments, [](const Passed& passed) { return passed.keyword.empty(); }));
}

const Passed* Call::find(std::optional<std::size_t> position, std::string_view keyword) const {
  if (position && *position < arguments.size() && arguments[*position].keyword.empty()) {
    return &arguments[*position];
  }
  const auto found = std::ranges::find(arguments, keyword, &Passed::keyword);
  return keyword.empty() || found == arguments.end() ? nullptr : &*found;
}

Value Call::everything() const {
  Value all;
  for (const Passed& passed : arguments) all.add_all(passed.value);
  return all;
}

Call Call::with_first(Passed first) const {
  Call longer = *this;
  longer.arguments.insert(longer.arguments.begin(), first);
  return longer;
}

Call Call::without_first(std::size_t count) const {
  Call shorter = *this;
  const auto first = shorter.arguments.begin();
  shorter.arguments.erase(first,
                          first + static_cast<std::ptrdiff_t>(std::min(count, arguments.size())));
  return shorter;
}

Receivers receivers_of(const semantic::Function& function) {
  Receivers receivers;
  receivers.reserve(function.parameters.size());
  for (const semantic::Parameter& parameter : function.parameters) {
    const semantic::DeclaredType& type = parameter.type;
    const bool is_shared = function.language == support::Language::Python ||
                           (function.is_method && receivers.empty()) ||
                           ((type.is_reference || type.is_pointer) && !type.is_const);
    receivers.push_back({.slot = static_cast<registration::Slot>(receivers.size()),
                         .name = parameter.name,
                         .kind = parameter.kind,
                         .is_reference = type.is_reference,
                         .is_shared = is_shared,
                         .type = &type});
  }
  return receivers;
}

std::optional<std::size_t> receiver_of(std::span<const Receiver> receivers, const Call& call,
                                       std::size_t argument) {
  const std::string_view keyword = call.arguments[argument].keyword;
  const bool is_plain = keyword.empty() && argument < receivers.size() &&
                        receivers[argument].kind < ParameterKind::KeywordOnly;
  if (is_plain) return argument;
  for (std::size_t index = 0; index < receivers.size(); ++index) {
    const ParameterKind kind = receivers[index].kind;
    const bool fits = keyword.empty()
                          ? kind == ParameterKind::Rest ||
                                (kind < ParameterKind::KeywordOnly && index == argument)
                          : kind == ParameterKind::KeywordRest || receivers[index].name == keyword;
    if (fits) return index;
  }
  return std::nullopt;
}

bool lacks_argument(const semantic::Function& function, const Call& call) {
  // A decorator, a launcher or a `partial` under another name may pass it.
  if (call.is_open || function.is_disguised || function.takes_pointers || function.is_method ||
      call.name != function.name)
    return false;
  for (std::size_t position = 0; position < function.parameters.size(); ++position) {
    const semantic::Parameter& parameter = function.parameters[position];
    if (parameter.has_default || parameter.kind >= ParameterKind::KeywordOnly) break;
    if (call.find(position, parameter.name) == nullptr) return true;
  }
  return false;
}

bool takes(const semantic::Function& function, std::size_t count, bool is_exact) {
  const std::vector<semantic::Parameter>& parameters = function.parameters;
  const bool has_pack = !parameters.empty() && parameters.back().kind == ParameterKind::Rest;
  if (count >= parameters.size()) return has_pack || count == parameters.size();
  return !is_exact || parameters[count].has_default ||
         parameters[count].kind == ParameterKind::Rest;
}

}  // namespace schemacheck::project::effects
