#include "tests/properties/ebnf.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::fuzz {

Ebnf::Ebnf(std::string_view text, Terminals terminals)
    : unread_(text), terminals_(std::move(terminals)) {
  while (!(production_ = take_word()).empty()) {
    expect('=');
    const std::size_t body = read_list(Kind::Choice);
    if (productions_.empty()) start_ = body;
    productions_[production_] = body;
    expect(';');
  }
  if (!unread_.empty() || productions_.empty()) throw std::runtime_error("expected a production");
}

/// Skips blanks and comments, whether or not `mark` follows.
bool Ebnf::take(char mark) {
  while (true) {
    unread_.remove_prefix(std::min(unread_.find_first_not_of(" \r\n"), unread_.size()));
    if (!unread_.starts_with("(*")) break;
    unread_.remove_prefix(unread_.find("*)") + 2);
  }
  if (!unread_.starts_with(mark)) return false;
  unread_.remove_prefix(1);
  return true;
}

void Ebnf::expect(char mark) {
  if (!take(mark)) throw std::runtime_error(production_ + " lacks a " + mark);
}

std::string Ebnf::take_word() {
  take(' ');
  std::string word(unread_.begin(), std::ranges::find_if_not(unread_, support::is_word_part));
  unread_.remove_prefix(word.size());
  return word;
}

std::size_t Ebnf::add(Node node) {
  const bool is_optional = node.kind == Kind::Option || node.kind == Kind::Repetition;
  const std::size_t ways = is_optional ? 2 : node.kind == Kind::Choice ? node.parts.size() : 0;
  for (std::size_t way = 0; way < ways; ++way) branches_[{nodes_.size(), way}] = production_;
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

std::size_t Ebnf::read_list(Kind kind) {
  Node list{kind};
  do {
    list.parts.push_back(kind == Kind::Choice ? read_list(Kind::Sequence) : read_factor());
  } while (take(kind == Kind::Choice ? '|' : ','));
  return add(std::move(list));
}

std::size_t Ebnf::read_factor() {
  const auto enclosed = [this](Kind kind, char closer) {
    Node node{kind, {}, {read_list(Kind::Choice)}};
    expect(closer);
    return add(std::move(node));
  };
  if (take('(')) return enclosed(Kind::Sequence, ')');
  if (take('[')) return enclosed(Kind::Option, ']');
  if (take('{')) return enclosed(Kind::Repetition, '}');
  if (!take('"')) return add({Kind::Name, take_word()});
  Node literal{Kind::Literal, std::string(unread_.substr(0, unread_.find('"')))};
  unread_.remove_prefix(literal.text.size());
  expect('"');
  return add(std::move(literal));
}

TokenList Ebnf::derive(const std::string& production, const Choose& choose,
                       std::set<Branch>& taken) const {
  TokenList tokens;
  expand(productions_.at(production), choose, taken, tokens);
  return tokens;
}

void Ebnf::expand(std::size_t index, const Choose& choose, std::set<Branch>& taken,
                  TokenList& out) const {
  const Node& node = nodes_[index];
  const auto decide = [&](std::size_t ways) {
    const std::size_t way = ways == 1 ? 0 : choose(ways);
    taken.insert({index, way});
    return way;
  };
  switch (node.kind) {
    case Kind::Literal: return out.push_back(node.text);
    case Kind::Name:
      if (const auto words = terminals_.find(node.text); words != terminals_.end()) {
        return out.push_back(words->second[choose(words->second.size())]);
      }
      return expand(productions_.at(node.text), choose, taken, out);
    case Kind::Sequence:
      for (const std::size_t part : node.parts) expand(part, choose, taken, out);
      return;
    case Kind::Choice: return expand(node.parts[decide(node.parts.size())], choose, taken, out);
    case Kind::Option:
    case Kind::Repetition:
      while (decide(2) == 1) {
        expand(node.parts[0], choose, taken, out);
        if (node.kind == Kind::Option) break;
      }
  }
}

bool Ebnf::recognises(const TokenList& tokens) const {
  return ends(start_, tokens, {0}).contains(tokens.size());
}

/// Where a node can end if it begins at any of `starts`.
Ebnf::Positions Ebnf::ends(std::size_t index, const TokenList& tokens, Positions starts) const {
  if (starts.empty()) return starts;
  const Node& node = nodes_[index];
  Positions found;
  const auto match_any = [&](const std::vector<std::string>& words) {
    for (const std::size_t at : starts) {
      if (at < tokens.size() && std::ranges::count(words, tokens[at]) != 0) found.insert(at + 1);
    }
    return found;
  };
  switch (node.kind) {
    case Kind::Literal: return match_any({node.text});
    case Kind::Name:
      if (terminals_.contains(node.text)) return match_any(terminals_.at(node.text));
      return ends(productions_.at(node.text), tokens, starts);
    case Kind::Sequence:
      for (const std::size_t part : node.parts) starts = ends(part, tokens, starts);
      return starts;
    case Kind::Choice:
      for (const std::size_t part : node.parts) found.merge(ends(part, tokens, starts));
      return found;
    case Kind::Option: found = ends(node.parts[0], tokens, starts); break;
    case Kind::Repetition: found = ends(index, tokens, ends(node.parts[0], tokens, starts)); break;
  }
  found.merge(starts);
  return found;
}

}  // namespace schemacheck::fuzz
