#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/cpp/unit.hpp"

namespace schemacheck::syntax::cpp {

/// A place in what a `Scanner` reads, which tells two inclusions of one file apart.
struct Site {
  std::uint32_t inclusion = 0;
  Span span{};
};

/// The tokens of a file's live arms, with an edge for each conditional and no macro expanded.
class Scanner {
 public:
  /// What `skip_block` passed.
  struct Block {
    std::uint32_t end = 0;
    std::size_t conditionals_left = 0;     // opened before the block and closed in it
    std::size_t conditionals_entered = 0;  // the reverse
  };
  /// The text of the opaque token that stands for an `#include` which cannot be followed.
  static constexpr std::string_view lost_include = "#include";

  Scanner(const Unit& unit, Span range);

  Token next() {
    if (peeked_) return take_peeked();
    Token token = read();
    site_ = {current_, token.span};
    return token;
  }
  const Token& peek();
  /// Of the latest token taken.
  [[nodiscard]] Site site() const { return site_; }
  /// Whether an `#include` gives the tokens of its file, or none.
  void follow_includes(bool follows) { follows_includes_ = follows; }
  /// Picks some to follow even so. The unit is null for a file that is not in the project.
  std::function<bool(const Include&, const Unit*)> is_wanted_include;

  /// These five need that no token has been peeked.
  [[nodiscard]] bool has_peeked() const { return peeked_.has_value(); }
  /// Appends tokens, up to a size of `most`, while they are surely neither macros nor directives.
  void append_plain(std::vector<Token>& tokens, std::size_t most);
  /// Passes over the block whose `{` was just taken, by the first arm of each conditional.
  Block skip_block();
  /// Gives all up to the partner of the `(` just taken as one token, if that is long and plain.
  std::optional<Token> skip_parenthesised();
  /// Goes on at an offset of the file that is being read.
  void seek(std::uint32_t offset);

  [[nodiscard]] Meaning macro_at(std::string_view name, Site site) const {
    const bool is_plain = site.inclusion == 0 && !inclusions_[0].unit->filter.may_have(name);
    return is_plain ? Meaning{} : find_macro(name, site);
  }
  [[nodiscard]] std::vector<Assumption> assumptions_at(Site site) const;
  [[nodiscard]] Location locate(Site site) const {
    return {inclusions_[site.inclusion].unit->own->source.file, site.span};
  }
  /// The offset in the outermost file: of the site, or of the `#include` that leads to it.
  [[nodiscard]] std::uint32_t outermost_offset(Site site) const;

 private:
  struct Inclusion {
    const Unit* unit;
    Lexer lexer;
    std::size_t next_line;  // of its directives
    Site includer{};        // unused for the first
    unsigned depth = 0;
  };

  Token read();
  Token take_peeked();
  [[nodiscard]] Meaning find_macro(std::string_view name, Site site) const;
  [[nodiscard]] bool follows(std::uint32_t include) const;
  [[nodiscard]] const Directive* directive_before(const Token& token) const;
  bool enter(const Directive& line, std::uint32_t include);

  std::vector<Inclusion> inclusions_;
  std::uint32_t current_ = 0;
  std::uint32_t end_;
  std::optional<Token> peeked_;
  Site site_;
  std::size_t included_bytes_ = 0;
  bool follows_includes_ = false;
};

}  // namespace schemacheck::syntax::cpp
