#pragma once

#include <bitset>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sources/cpp/name_sketch.hpp"
#include "sources/cpp/types.hpp"
#include "support/shorter_first.hpp"

namespace schemacheck::sources::cpp {

/// A statement that plainly writes into a parameter.
struct Write {
  std::size_t parameter = 0;
  Span span;
};

/// A declaration or a definition.
struct Function {
  std::string name;
  Span name_span{};
  std::vector<std::string> scope{};  // named namespaces and classes, outermost first
  bool is_member = false;
  /// Empty where macros or conditionals hide their number.
  std::optional<std::vector<Declared>> parameters{};
  Declared returned{};
  bool has_body = false;
  std::vector<Write> writes{};  // the first for each parameter
};

/// The unqualified names to look for.
class FunctionNames {
 public:
  void add(std::string_view name);
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] bool contains(std::string_view name) const;
  [[nodiscard]] bool may_be_in(const NameSketch& file) const { return file.may_have_any(hashes_); }

 private:
  std::set<std::string, support::ShorterFirst> names_;
  std::unordered_set<NameSketch::Hash> hashes_;
  std::bitset<65536> endings_;  // the last two bytes of each name
};

/// A name with this many declarations says nothing about which one is meant.
inline constexpr std::size_t most_functions_of_one_name = 64;

/// The functions with those names that `text` declares outside any function, up to that limit.
std::vector<Function> find_functions(std::string_view text, const FunctionNames& names);

/// The lambda at `span`, whose return type is unknown unless it is written.
std::optional<Function> read_lambda(std::string_view text, Span span);

}  // namespace schemacheck::sources::cpp
