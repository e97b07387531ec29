#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <tuple>

#include <boost/container/small_vector.hpp>

#include <schemacheck/diagnostic.hpp>
#include "support/search.hpp"
#include "support/text.hpp"

namespace schemacheck::detail::rules {

using support::contains;
using support::is_one_of;

/// Only whole names count, since `attention_out` is nearly always an earlier step's output that is
/// passed in.
inline bool is_named_like_an_output(std::string_view name) {
  if (name.ends_with("_tensor")) name = name.substr(0, name.rfind('_'));
  return is_one_of(name, {"out", "outs", "output", "outputs", "dst", "result"});
}

struct Name {
  std::string_view text;
  Span span{};
  std::size_t owner = 0;  // the position of the argument or schema that has the name
};

/// Names to search in n log n time, on the stack for any schema of a realistic size.
class NameIndex {
 public:
  void add(const Name& name) { names_.push_back(name); }
  /// Call this between the last `add` and the first search.
  void sort() { std::sort(names_.begin(), names_.end(), precedes); }

  [[nodiscard]] bool contains(std::string_view text) const {
    const auto found = std::lower_bound(names_.begin(), names_.end(), Name{text}, precedes);
    return found != names_.end() && found->text == text;
  }

  /// Calls `visit(first, repeat)` for each name that an earlier owner has too.
  template <typename Visit>
  void for_each_repeat(const Visit& visit) const {
    const Name* first = nullptr;
    for (const Name& name : names_) {
      if (first == nullptr || first->text != name.text) first = &name;
      if (first->owner != name.owner) visit(*first, name);
    }
  }

 private:
  // Lengths first, as they settle most comparisons.
  static bool precedes(const Name& a, const Name& b) {
    if (a.text.size() != b.text.size()) return a.text.size() < b.text.size();
    return std::tie(a.text, a.owner, a.span.begin) < std::tie(b.text, b.owner, b.span.begin);
  }

  boost::container::small_vector<Name, 128> names_;
};

}  // namespace schemacheck::detail::rules
