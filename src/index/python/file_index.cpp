#include "index/python/file_index.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "support/byte_runs.hpp"
#include "support/search.hpp"

namespace schemacheck::index::python {
namespace {

constexpr std::size_t block_size = 64;
constexpr std::size_t longest_dotted_name = 1024;
constexpr std::string_view blanks = " \t\f\\\r\n";

constexpr auto may_end_root =
    support::byte_table([](char c) { return c == '.' || c == '\n' || c == '\r'; });

/// A bit for each of the next 64 bytes that can be part of a name.
[[gnu::always_inline]] inline std::uint64_t name_bits(const char* block) {
  using Bytes = std::int8_t __attribute__((vector_size(16)));
  constexpr Bytes weights{1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < block_size; at += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, block + at, sizeof bytes);
    const auto [low, high] =
        std::bit_cast<std::array<std::uint64_t, 2>>(support::is_name_byte(bytes) & weights);
    // The product sums the bytes in its highest.
    constexpr std::uint64_t ones = 0x0101010101010101U;
    bits |= (low * ones >> 56U | high * ones >> 56U << 8U) << at;
  }
  return bits;
}

/// Calls `visit(begin, end)` for each word. Finding them a block at a time saves most branches.
template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  std::array<char, block_size> last{};
  std::uint64_t carry = 0;
  for (std::size_t base = 0; base < text.size(); base += block_size) {
    const bool is_last = text.size() - base < block_size;
    if (is_last) text.copy(last.data(), block_size, base);
    const std::uint64_t names = name_bits(is_last ? last.data() : text.data() + base);
    const std::uint64_t follows_name = names << 1U | carry;
    std::uint64_t begins = names & ~follows_name;
    std::uint64_t ends = follows_name & ~names;
    for (ends &= ends - carry; ends != 0; begins &= begins - 1, ends &= ends - 1)
      visit(base + std::countr_zero(begins), base + std::countr_zero(ends));
    carry = names >> 63U;
    if (begins == 0) continue;
    const std::size_t begin = base + std::countr_zero(begins);
    visit(begin, support::end_of_name(text, begin));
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
      : text_(text), vocabulary_(vocabulary) {}

  std::vector<Word> run() && {
    const auto& sizes = vocabulary_.sizes_;
    for_each_word(text_, [this, &sizes, text = text_](std::size_t begin, std::size_t end) {
      const auto first = static_cast<std::uint8_t>(text[begin]);
      if ((sizes[first] >> (end - begin) % 64 & 1U) != 0) read_keyword(begin, end);
      if (begin < list_end_) read_listed(begin, end);
      if (end < text.size() && may_end_root[static_cast<std::uint8_t>(text[end])])
        read_root(begin, end);
    });
    // A function may use an alias that is assigned below it.
    if (read_attributes()) read_attributes();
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
  [[nodiscard]] std::size_t after_blanks(std::size_t offset) const {
    return text_.find_first_not_of(blanks, offset);
  }

  /// The word that ends before `offset`, and has only `gap` after it; or else empty.
  [[nodiscard]] std::string_view word_before(std::size_t offset, std::string_view gap) const {
    if (!between(0, offset).ends_with(gap)) return {};
    const std::size_t end = offset - gap.size();
    for (offset = end; support::is_name_byte(static_cast<std::int8_t>(at(offset - 1))) != 0;)
      --offset;
    return between(offset, end);
  }

  void read_root(std::size_t begin, std::size_t end) {
    if (at(begin - 1) != '.' && between(begin, end) != "self")
      roots_.push_back(between(begin, end));
  }

  /// Notes those of what is imported. True if it finds a new `alias = imported`.
  bool read_attributes() {
    bool has_alias = false;
    for (const std::string_view root : roots_) {
      const auto begin = static_cast<std::size_t>(root.data() - text_.data());
      // The path of an import is no use of it.
      if (!imported_.contains(root) || (root != "torch" && word_before(begin, " ") == "from"))
        continue;
      std::size_t end = begin + root.size();
      for (std::size_t dot = 0; at(dot = at(end) == '.' ? end : after_blanks(end)) == '.';) {
        const std::size_t name = std::min(after_blanks(dot + 1), text_.size());
        end = support::end_of_name(text_, name);
        note(between(name, end));
        if (end - begin > longest_dotted_name) break;
      }
      for (const std::string_view gap : {" = ", "="}) {
        const std::string_view alias = at(end) < ' ' ? word_before(begin, gap) : "";
        if (!alias.empty()) has_alias |= !std::exchange(imported_.add(alias), true);
      }
    }
    return has_alias;
  }

  void read_listed(std::size_t begin, std::size_t end) {
    if (is_import_) imported_.add(between(begin, end), true);
    if (word_before(begin, " ") != "as") note(between(begin, end));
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
  support::WordSet imported_{"torch"};
  std::vector<std::string_view> roots_;  // the words that may start a dotted name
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
    sizes_[static_cast<std::uint8_t>(word[0])] |= std::uint64_t{1} << word.size() % 64;
  }
}

FileIndex::FileIndex(std::string_view text, const Vocabulary& vocabulary)
    : words(Indexer(text, vocabulary).run()) {}

}  // namespace schemacheck::index::python
