#include "index/python/file_index.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "support/byte_runs.hpp"
#include "support/search.hpp"

namespace schemacheck::index::python {
namespace {

constexpr std::size_t block_size = 64;
constexpr std::size_t longest_dotted_name = 1024;
constexpr std::string_view blanks = " \t\f\\\r\n";

constexpr auto blank_bytes =
    support::byte_table([](char c) { return blanks.find(c) != std::string_view::npos; });

/// A bit for each of the next 64 bytes that can be part of a name.
[[gnu::always_inline]] inline std::uint64_t name_bits(const char* block) {
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < block_size; at += sizeof(support::Block))
    bits |= std::uint64_t{support::bits_of_block(block + at, support::is_name_byte)} << at;
  return bits;
}

/// Calls `visit(begin, end)` for each word. Finding them a block at a time saves most branches.
template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  std::array<char, block_size> last{};
  constexpr std::size_t batch = 1024;
  std::array<std::uint32_t, batch + block_size + 1> edges;  // where words begin and end, in turn
  std::size_t count = 0;
  std::uint64_t carry = 0;
  for (std::size_t base = 0; base <= text.size(); base += block_size) {
    const bool is_last = text.size() - base < block_size;
    if (is_last) text.copy(last.data(), block_size, base);
    const std::uint64_t names = name_bits(is_last ? last.data() : text.data() + base);
    std::uint64_t bits = names ^ (names << 1U | std::exchange(carry, names >> 63U));
    // Writing more than there are is cheaper than a branch on their number.
    do {
#pragma GCC unroll 24
      for (int i = 0; i < 24; ++i, bits &= bits - 1) {
        edges[count] = static_cast<std::uint32_t>(base + std::countr_zero(bits | 1ULL << 63U));
        count += bits != 0;
      }
    } while (bits != 0);
    if (count < batch && !is_last) continue;
    for (std::size_t i = 1; i < count; i += 2) visit(edges[i - 1], edges[i]);
    if (count % 2 != 0) edges[0] = edges[count - 1];
    count %= 2;
  }
}

/// Whether `) ->` stands between an `@` and the next `def`.
bool has_schema_decorator(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('@', at)) != std::string_view::npos;) {
    const std::string_view before_def = text.substr(0, support::search(text, "def ", at));
    while ((at = before_def.find(schema_decorator, at + 1)) != std::string_view::npos) {
      if (text[text.find_last_not_of(blanks, at - 1)] == ')') return true;
    }
    at = before_def.size();
  }
  return false;
}

}  // namespace

class Indexer {
 public:
  Indexer(std::string_view text, const Vocabulary& vocabulary)
      : text_(text), vocabulary_(vocabulary), wanted_(vocabulary.filter_) {}

  std::vector<Word> run() && {
    add_imported("torch", 0);
    for_each_word(text_, [this, text = text_.data()](std::size_t begin, std::size_t end) {
      if (begin < list_end_ || wanted_.may_have({text + begin, end - begin})) read_word(begin, end);
    });
    read_early_uses();
    if (has_schema_decorator(text_)) note(schema_decorator);
    if (takes_any_) for_each_word(text_, [&](auto begin, auto end) { note(between(begin, end)); });
    return std::move(words_);
  }

 private:
  [[nodiscard]] std::string_view between(std::size_t begin, std::size_t end) const {
    return {text_.data() + begin, end - begin};
  }
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\n';
  }
  [[nodiscard]] bool is_in_name(std::size_t offset) const {
    return support::is_name_byte(static_cast<std::int8_t>(at(offset))) != 0;
  }
  [[nodiscard]] std::size_t after_blanks(std::size_t offset) const {
    return support::end_of_run(text_, offset, blank_bytes);
  }
  /// Also passes over near comments, and if asked over the parenthesis of `(kit).fill`.
  [[nodiscard]] std::size_t after_gap(std::size_t offset, bool closes) const {
    if (at(offset) > ')' && at(offset) != '\\') return offset;
    const std::string_view near = text_.substr(0, offset + longest_dotted_name);
    while ((offset = after_blanks(offset)) < near.size() &&
           (at(offset) == '#' || (closes && at(offset) == ')')))
      offset = at(offset) == '#' ? support::find_any<'\n', '\r'>(near, offset) : offset + 1;
    return offset;
  }

  /// The word that ends before `offset`, and has only `gap` after it; or else empty.
  [[nodiscard]] std::string_view word_before(std::size_t offset, std::string_view gap) const {
    if (!between(0, offset).ends_with(gap)) return {};
    const std::size_t end = offset - gap.size();
    for (offset = end; is_in_name(offset - 1);) --offset;
    return between(offset, end);
  }

  void add_imported(std::string_view name, std::size_t offset) {
    imported_.add(name, is_past_end_ ? text_.size() : offset);
    wanted_.add(name);
  }

  /// A function may use a name that is imported or assigned below it. If there are too many to
  /// search for, every word counts.
  void read_early_uses() {
    is_past_end_ = true;
    std::size_t steps = 0;
    for (std::size_t index = 0; index < imported_.entries().size() && !takes_any_; ++index) {
      const auto [name, from] = imported_.entries()[index];
      for (std::size_t begin = 0, end = 0;
           (begin = support::search(between(0, from), name, end)) < from; ++steps) {
        end = support::end_of_name(text_, begin);
        if (end - begin == name.size() && !is_in_name(begin - 1)) read_attributes(begin, end);
      }
      steps += from / block_size;
      takes_any_ = steps > 4 * text_.size();
    }
  }

  [[gnu::noinline, gnu::flatten]] void read_word(std::size_t begin, std::size_t end) {
    if (vocabulary_.filter_.may_have(between(begin, end))) read_keyword(begin, end);
    if (begin < list_end_) {
      if (is_import_) add_imported(between(begin, end), begin);
      if (word_before(begin, " ") != "as") note(between(begin, end));
    }
    read_attributes(begin, end);
  }

  /// Notes those of what is imported, and takes `alias = imported` for an import.
  void read_attributes(std::size_t begin, std::size_t end) {
    const std::string_view root = between(begin, end);
    if (at(begin - 1) == '.' || !imported_.contains(root)) return;
    // The path of an import is no use of it.
    if (between(0, begin).ends_with("from ") && root != "torch" &&
        word_before(begin, " ") == "from")
      return;
    for (std::size_t dot = 0; at(dot = after_gap(end, at(begin - 1) == '(')) == '.';) {
      const std::size_t name = after_gap(dot + 1, false);
      end = support::end_of_name(text_, name);
      note(between(name, end));
      if (end - begin > longest_dotted_name) break;
    }
    const char next = at(support::end_of_spaces(text_, end));
    if (next >= ' ' && next != '#' && next != ';') return;
    for (const std::string_view gap : {" = ", "="}) {
      if (const std::string_view alias = word_before(begin, gap); !alias.empty())
        add_imported(alias, alias.data() - text_.data());
    }
  }

  void read_keyword(std::size_t begin, std::size_t end) {
    const std::string_view word = between(begin, end);
    if (word == "import" || word == "getattr") open_list(end, word == "import");
    takes_any_ |= word == "import_module";
    if (const Word hash = word_of(word);
        vocabulary_.words_.contains(hash) ||
        (vocabulary_.common_.contains(hash) && at(after_blanks(end)) == '('))
      note(word);
  }

  /// Finds the end of the names after `import`, or of the arguments of `getattr`.
  void open_list(std::size_t from, bool is_import) {
    const char first = at(after_blanks(from));
    if (is_import && first == '*') {
      takes_any_ = true;
      note("*");
    }
    is_import_ = is_import || (is_import_ && from < list_end_);
    for (list_end_ = std::max(from, list_end_); list_end_ < text_.size(); ++list_end_) {
      list_end_ = support::find_any<'\n', ')', '#', '\\'>(text_, list_end_);
      if (at(list_end_) == '#') list_end_ = support::find_any<'\n'>(text_, list_end_);
      if (at(list_end_) == (first == '(' ? ')' : '\n')) break;
      if (at(list_end_) == '\\') list_end_ += at(list_end_ + 1) == '\r' ? 2 : 1;
    }
  }

  /// Leaves out most repeats.
  void note(std::string_view name) {
    const Word word = word_of(name);
    if (std::exchange(recent_[word % recent_.size()], word) != word) words_.push_back(word);
  }

  std::string_view text_;
  const Vocabulary& vocabulary_;
  std::vector<Word> words_;
  std::array<Word, 512> recent_{};
  support::WordMap<std::size_t> imported_;  // with the offset from which each was known
  support::WordFilter wanted_;              // of those and the vocabulary
  bool is_past_end_ = false;
  std::size_t list_end_ = 0;
  bool is_import_ = false;
  bool takes_any_ = false;
};

Vocabulary::Vocabulary() {
  Words keywords;
  add_to(keywords, "import getattr import_module");
}

void Vocabulary::add_to(Words& set, std::string_view words) {
  const support::WordSet all(words);
  for (const auto& [word, unused] : all.entries()) {
    set.insert(word_of(word));
    filter_.add(word);
  }
}

FileIndex::FileIndex(std::string_view text, const Vocabulary& vocabulary)
    : words(Indexer(text, vocabulary).run()) {}

}  // namespace schemacheck::index::python
