#include "rules/alias_sets.hpp"

#include <optional>

#include <fmt/format.h>

namespace schemacheck::detail::rules {
namespace {

void add_sets(std::optional<Alias> alias, NameIndex& sets) {
  for (; alias; alias = alias->element()) {
    for (const AliasSet set : alias->before()) sets.add({set.name()});
    for (const AliasSet set : alias->after()) sets.add({set.name()});
  }
}

}  // namespace

void add_argument_sets(const Schema& schema, NameIndex& sets) {
  for (const Argument argument : schema.arguments()) add_sets(argument.alias(), sets);
  for (const Alias dropped : schema.dropped_aliases()) add_sets(dropped, sets);
}

FreshSets::FreshSets(const Schema& schema) {
  add_argument_sets(schema, used_);
  for (const Argument returned : schema.returns()) add_sets(returned.alias(), used_);
  used_.sort();
}

std::string FreshSets::next() {
  constexpr std::size_t letters = 26;
  while (true) {
    const auto letter = static_cast<char>('a' + tried_ % letters);
    const std::size_t round = tried_++ / letters;
    std::string name = round == 0 ? std::string(1, letter) : fmt::format("{}{}", letter, round);
    if (!used_.contains(name)) return name;
  }
}

}  // namespace schemacheck::detail::rules
