// Holds grammar/schema.ebnf against the parser, in both directions.

#include <algorithm>
#include <fstream>
#include <iterator>
#include <random>

#include <gtest/gtest.h>

#include <schemacheck/parse.hpp>

#include "grammar/codes.hpp"
#include "tests/properties/ebnf.hpp"

namespace schemacheck::fuzz {
namespace {

Ebnf written_grammar() {
  std::ifstream file(SCHEMACHECK_EBNF);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return {text,
          {{"IDENTIFIER", {"x", "int", "bool", "str", "Tensor", "Mean", "torch", "classes"}},
           {"TYPE_NAME", {"int", "bool", "str"}},
           {"VARIABLE", {"x", "torch", "classes"}},
           {"CONSTANT", {"Mean"}},
           {"NUMBER", {"2"}},
           {"STRING", {"'s'"}}}};
}

/// Random choices that run dry, so that a derivation ends. Then the last alternative is taken,
/// which does not recurse, and nothing optional.
class Dice {
 public:
  TokenList derive(const Ebnf& grammar, const std::string& production,
                   std::set<Ebnf::Branch>& taken) {
    std::size_t left = 10 + below(50);
    const auto choose = [&](std::size_t count) {
      const std::size_t simplest = count == 2 ? 0 : count - 1;
      if (left == 0) return simplest;
      --left;
      return below(3) == 0 ? simplest : below(count);
    };
    return grammar.derive(production, choose, taken);
  }
  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  std::mt19937 random_{1};
};

ParseResult parse_tokens(const TokenList& tokens) {
  std::string text;
  for (const std::string& token : tokens) text += token + ' ';
  return parse(text, {.dialect = Dialect::Script});
}

/// Chance alone too rarely gives a list default a type that suits it.
TokenList with_a_list_type(const TokenList& default_value) {
  TokenList tokens{"x", "(", "int", "[", "]", "x", "=", ")", "->", "int"};
  tokens.insert(tokens.end() - 3, default_value.begin(), default_value.end());
  return tokens;
}

/// A lone return that starts with a tuple, which a comment in the file rules out.
bool returns_a_bare_tuple(const TokenList& tokens) {
  int groups = 0;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    depth += tokens[i] == "(" ? 1 : tokens[i] == ")" ? -1 : 0;
    if (depth != 0) continue;
    if (tokens[i] == "->" && tokens[i + 1] != "(") return false;
    if (tokens[i] == ")" && ++groups == 2) return true;
  }
  return false;
}

/// The conditions that a grammar cannot state, such as which defaults suit which types.
bool breaks_a_condition(const Diagnostic& error) {
  namespace codes = grammar::codes;
  return error.code == codes::invalid_default || error.code == codes::invalid_type ||
         error.code == codes::argument_order;
}

TEST(WrittenGrammar, ItsSentencesParseAndUseEveryAlternative) {
  const Ebnf grammar = written_grammar();
  std::map<Ebnf::Branch, std::string> unused = grammar.branches();
  Dice dice;
  for (int round = 0; round < 20'000 && (round < 3000 || !unused.empty()); ++round) {
    std::set<Ebnf::Branch> taken;
    const TokenList tokens = round % 10 == 0
                                 ? with_a_list_type(dice.derive(grammar, "default_value", taken))
                                 : dice.derive(grammar, "schema", taken);
    const std::vector<Diagnostic> errors = parse_tokens(tokens).diagnostics();
    if (errors.empty()) {
      for (const Ebnf::Branch& branch : taken) unused.erase(branch);
    } else {
      ASSERT_TRUE(breaks_a_condition(errors[0]) || returns_a_bare_tuple(tokens))
          << joined(tokens) << ": " << errors[0].message;
    }
  }
  for (const auto& [branch, production] : unused) {
    ADD_FAILURE() << "no accepted sentence takes way " << branch.second << " in " << production;
  }
}

TEST(WrittenGrammar, ItDerivesWhatTheParserAccepts) {
  const Ebnf grammar = written_grammar();
  const TokenList marks{"(", ")",  "[",   "]", ",", "?", "!", "*", "|",
                        "=", "->", "...", ".", ":", "-", "x", "2"};
  Dice dice;
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::set<Ebnf::Branch> taken;
    const TokenList sentence = dice.derive(grammar, "schema", taken);
    if (!parse_tokens(sentence)) continue;
    for (int change = 0; change < 20; ++change) {
      TokenList tokens = sentence;
      auto at = tokens.begin() + static_cast<std::ptrdiff_t>(dice.below(tokens.size()));
      if (change % 3 != 0) at = tokens.erase(at);
      if (change % 3 != 1) tokens.insert(at, marks[dice.below(marks.size())]);
      if (!parse_tokens(tokens)) continue;
      ++accepted;
      ASSERT_TRUE(grammar.recognises(tokens)) << joined(tokens);
    }
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace schemacheck::fuzz
