#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::fuzz {

using TokenList = std::vector<std::string>;

/// Gives a number below its argument. 0 always picks the simplest form, so that a sequence of
/// choices shrinks towards a small schema.
using Choose = std::function<std::size_t(std::size_t)>;

/// Makes schemas, and parts of them, that the newest PyTorch accepts in every dialect.
class SchemaGenerator {
 public:
  explicit SchemaGenerator(Choose choose) : choose_(std::move(choose)) {}

  TokenList schema();
  /// A type and a name; with a default that suits the type, if asked.
  TokenList argument(bool has_default);
  TokenList type();
  TokenList alias();

  std::size_t below(std::size_t count) { return choose_(count); }
  bool one_in(std::size_t count) { return choose_(count) == count - 1; }
  /// One of the words of `choices`, which single spaces separate.
  std::string word_of(std::string_view choices);

 private:
  void add(std::initializer_list<std::string_view> tokens);
  void add_arguments();
  void add_returns();
  void add_defaulted_argument();
  void add_slot();
  void add_type(int depth);
  void add_container(int depth);
  void add_alias();
  void add_sets();
  void add_value(std::string_view type);
  void add_name();

  Choose choose_;
  TokenList tokens_;
  std::size_t names_ = 0;
};

/// The tokens with a space only between two that would otherwise run together.
std::string joined(const TokenList& tokens);

}  // namespace schemacheck::fuzz
