#include "index/python/file_index.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "support/byte_runs.hpp"

namespace schemacheck::index::python {
namespace {

constexpr std::size_t block_size = 64;
constexpr std::string_view blanks = " \t\f\\\r\n";

/// A bit for each of the next 64 bytes that can be part of a name.
std::uint64_t name_bits(std::string_view rest) {
  using Bytes = std::int8_t __attribute__((vector_size(16)));
  Bytes parts[block_size / sizeof(Bytes)] = {};
  if (rest.size() >= block_size) {
    std::memcpy(parts, rest.data(), block_size);
  } else if (!rest.empty()) {
    std::memcpy(parts, rest.data(), rest.size());
  }
  for (Bytes& part : parts) part = support::is_name_byte(part);
  std::uint64_t bits = 0;
  // The product gathers one bit of each byte in its highest.
  for (const std::uint64_t lane : std::bit_cast<std::array<std::uint64_t, 8>>(parts))
    bits = bits >> 8U | ((lane & 0x8040201008040201U) * 0x0101010101010101U & 0xFFULL << 56U);
  return bits;
}

/// Calls `visit(begin, end)` for each word. Finding them a block at a time saves most branches.
template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  std::size_t begin = 0;
  bool is_open = false;
  for (std::size_t base = 0; base <= text.size(); base += block_size) {
    const std::uint64_t names = name_bits(text.substr(base));
    const std::uint64_t follows_name = names << 1U | std::uint64_t{is_open};
    std::uint64_t begins = names & ~follows_name;
    for (std::uint64_t ends = follows_name & ~names; ends != 0; ends &= ends - 1) {
      if (!std::exchange(is_open, false)) {
        begin = base + std::countr_zero(begins);
        begins &= begins - 1;
      }
      visit(begin, base + std::countr_zero(ends));
    }
    if (begins != 0) begin = base + std::countr_zero(begins);
    is_open |= begins != 0;
  }
}

}  // namespace

class Indexer {
 public:
  Indexer(std::string_view text, const Vocabulary& vocabulary)
      : text_(text), vocabulary_(vocabulary) {}

  std::vector<Word> run() && {
    for_each_word(text_, [this](std::size_t begin, std::size_t end) { read(begin, end); });
    for (const auto& [alias, root] : aliases_) {
      if (imported_.contains(root)) imported_.add(alias);
    }
    for (const auto& [root, attribute] : attributes_) {
      if (imported_.contains(root)) note(attribute);
    }
    if (has_star_) for_each_word(text_, [&](auto begin, auto end) { note(between(begin, end)); });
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

  [[gnu::always_inline]] void read(std::size_t begin, std::size_t end) {
    const std::string_view word = between(begin, end);
    const char before = at(begin - 1);
    if (before == '.' || begin == attribute_) {
      read_attribute(word, begin);
    } else {
      before_root_ = previous_;
      root_ = word;
      if (before == '@') decorator_ = std::min(decorator_, begin);
    }
    if (at(end) == '.' && at(end + 1) <= ' ') attribute_ = after_blanks(end + 1);
    if (at(end) < ' ' && !before_root_.empty()) read_end_of_line();
    if (begin < list_end_) read_listed(word);
    if ((vocabulary_.sizes_[static_cast<std::uint8_t>(word[0])] >> word.size() % 64 & 1U) != 0)
      read_keyword(word, end);
    previous_ = word;
  }

  void read_attribute(std::string_view word, std::size_t begin) {
    // The path of another package's import is no use of it.
    const bool is_path = previous_ == "from" || (before_root_ == "from" && root_ != "torch");
    if (is_path || (root_ == "self" && previous_ == "self")) return;
    // What a call with a string gives may be a module.
    const bool follows_lookup =
        at(begin - 2) == ')' && (at(begin - 3) == '"' || at(begin - 3) == '\'');
    if (follows_lookup || root_ == "self") return note(word);
    attributes_.emplace_back(root_, word);
  }

  /// After `alias = module`, attributes are taken from the alias.
  void read_end_of_line() {
    const std::string_view gap(before_root_.data() + before_root_.size(), root_.data());
    if (gap == " = " || gap == "=") aliases_.emplace_back(before_root_, root_);
  }

  void read_listed(std::string_view word) {
    if (is_import_) imported_.add(word);
    if (previous_ != "as") note(word);
  }

  void read_keyword(std::string_view word, std::size_t end) {
    if (word == "import" || word == "getattr") {
      open_list(end, word == "import");
    } else if (word == "def" && decorator_ < end) {
      const std::string_view decorators = between(std::exchange(decorator_, SIZE_MAX), end);
      if (decorators.find(schema_decorator) != std::string_view::npos) note(schema_decorator);
    }
    if (vocabulary_.words_.contains(word_of(word)) ||
        (vocabulary_.common_.contains(word_of(word)) && at(after_blanks(end)) == '('))
      note(word);
  }

  /// Finds the end of the names after `import`, or of the arguments of `getattr`.
  void open_list(std::size_t from, bool is_import) {
    const char first = at(after_blanks(from));
    if (is_import && first == '*' && !std::exchange(has_star_, true)) note("*");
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
  std::vector<std::pair<std::string_view, std::string_view>> attributes_;  // each after its root
  std::vector<std::pair<std::string_view, std::string_view>> aliases_;     // each before its root
  std::string_view previous_;
  std::string_view root_;  // the first word of the latest dotted name
  std::string_view before_root_;
  std::size_t attribute_ = SIZE_MAX;  // where one starts that stands apart from its dot
  std::size_t decorator_ = SIZE_MAX;  // where the first since the last `def` starts
  std::size_t list_end_ = 0;
  bool is_import_ = false;
  bool has_star_ = false;
};

Vocabulary::Vocabulary() {
  Words keywords;
  add_to(keywords, "import getattr def");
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
