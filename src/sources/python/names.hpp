#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sources/python/code.hpp"
#include "support/shorter_first.hpp"

namespace schemacheck::sources::python {

using Words = std::set<std::string_view, support::ShorterFirst>;

/// One place where a name gets a value.
struct Assignment {
  enum class Kind : std::uint8_t {
    Value,      // `name = value`, or `with value as name`
    Import,     // `value` is the imported name, and `package` what follows `from`
    Function,   // `statement` is its `def`
    Parameter,  // of the function `scope`
    Update,     // `name += ...`
    Other,
  };

  std::string_view name{};
  StatementId scope = 0;
  TokenId from = 0;  // the first token that sees it
  StatementId statement = 0;
  Kind kind = Kind::Other;
  Tokens value{};
  Tokens package{};
};

/// The order of assignments: by scope and name, with the cheapest comparisons first.
inline bool comes_before(const Assignment& a, std::string_view name, StatementId scope) {
  if (a.scope != scope) return a.scope < scope;
  return support::ShorterFirst()(a.name, name);
}

/// Every assignment of a file, in that order and then by position.
std::vector<Assignment> read_assignments(const Code& code);

/// What the names of a file stand for, as far as that is plain without running it.
class Names {
 public:
  explicit Names(const Code& code) : code_(code), assignments_(read_assignments(code)) {}

  /// The assignments of which one is in force where `name` is used at the token `at`.
  [[nodiscard]] std::span<const Assignment> possible(std::string_view name, TokenId at) const;
  /// The same for a name token, or for `self.name`.
  [[nodiscard]] std::span<const Assignment> possible(Tokens dotted_name) const;
  /// Null unless exactly one is possible.
  [[nodiscard]] const Assignment* certain(std::string_view name, TokenId at) const;
  [[nodiscard]] const Assignment* certain(TokenId name) const {
    return certain(code_.word(name), name);
  }
  [[nodiscard]] std::span<const Assignment> in_scope(std::string_view name,
                                                     StatementId scope) const;

  /// Each thing that a dotted name may stand for, through imports and aliases: `L` gives
  /// `torch.library.Library`. A name that nothing assigns stands for itself, and one that is the
  /// file's own starts with `?.`.
  [[nodiscard]] std::vector<std::string> origins(Tokens dotted_name) const;
  /// Empty unless all origins are the same.
  [[nodiscard]] std::string certain_origin(Tokens dotted_name) const;
  /// The words, and each name that an import or an alias makes of one. Only a dotted name with one
  /// of these can have an origin with one of the words, which is quicker to test.
  [[nodiscard]] Words with_aliases(Words words) const;

 private:
  [[nodiscard]] std::span<const Assignment> narrowed(std::span<const Assignment> all,
                                                     TokenId at) const;
  [[nodiscard]] std::string spelling(Tokens tokens) const;
  void add_origins(Tokens dotted_name, const std::string& suffix, int depth,
                   std::vector<std::string>& origins) const;

  const Code& code_;
  std::vector<Assignment> assignments_;
};

/// The last few of many possible assignments, which keeps the work for one use bounded.
inline std::span<const Assignment> last_few(std::span<const Assignment> assignments) {
  return assignments.last(std::min<std::size_t>(assignments.size(), 4));
}

}  // namespace schemacheck::sources::python
