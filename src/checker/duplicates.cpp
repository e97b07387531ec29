#include "checker/duplicates.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <random>
#include <string>
#include <unordered_map>

#include "rules/registration/duplicate_operator.hpp"
#include "support/ascii.hpp"
#include "syntax/list/reader.hpp"

namespace schemacheck::checker {
namespace {

struct WrittenName {
  Span span;
  std::string name;  // without the blanks that may stand between its tokens
};

WrittenName name_at(std::string_view text, std::uint32_t offset) {
  const auto bracket = static_cast<std::uint32_t>(text.find('(', offset));
  WrittenName written{syntax::list::trimmed(text, {offset, bracket}), {}};
  const std::string_view spelling = written.span.in(text);
  std::remove_copy_if(spelling.begin(), spelling.end(), std::back_inserter(written.name),
                      support::is_blank);
  return written;
}

/// An open-addressing set. Names are read back from the text only where hashes are equal.
class KeyTable {
 public:
  KeyTable(std::string_view text, std::size_t count) : text_(text), slots_(count + count / 2 + 1) {}

  void prefetch(OperatorKey key) const { __builtin_prefetch(&slots_[home_of(key)]); }

  /// Adds the key, or gives the earlier definition of its name.
  const WrittenName* insert(OperatorKey key) {
    std::size_t slot = home_of(key);
    for (; slots_[slot].hash != 0; slot = slot + 1 == slots_.size() ? 0 : slot + 1) {
      if (slots_[slot].hash != key.hash) continue;
      const auto [earlier, is_new] = names_read_.try_emplace(slots_[slot].offset);
      if (is_new) earlier->second = name_at(text_, slots_[slot].offset);
      if (earlier->second.name == name_at(text_, key.offset).name) return &earlier->second;
    }
    slots_[slot] = key;
    return nullptr;
  }

 private:
  [[nodiscard]] std::size_t home_of(OperatorKey key) const {
    return std::uint64_t{key.hash * multiplier_} * slots_.size() >> 32U;
  }

  std::string_view text_;
  std::vector<OperatorKey> slots_;
  std::unordered_map<std::uint32_t, WrittenName> names_read_;
  /// Random for a large table, so that no list can be written to crowd one corner of it.
  std::uint32_t multiplier_ = slots_.size() > 10'000 ? std::random_device()() | 1U : 1U;
};

}  // namespace

OperatorKey::OperatorKey(const Schema& schema, std::uint32_t schema_offset)
    : offset(schema_offset) {
  const std::hash<std::string_view> hash_of;
  std::size_t full = hash_of(schema.name());
  if (!schema.overload().empty()) full = full * 31 + hash_of(schema.overload());
  hash = std::max(static_cast<std::uint32_t>(full), 1U);
}

std::vector<support::Finding> find_duplicates(support::FileId file, std::string_view text,
                                              std::span<const std::vector<OperatorKey>> parts) {
  constexpr std::size_t lookahead = 8;
  std::size_t count = 0;
  for (const std::vector<OperatorKey>& keys : parts) count += keys.size();
  KeyTable table(text, count);
  std::vector<support::Finding> findings;
  for (const std::vector<OperatorKey>& keys : parts) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i + lookahead < keys.size()) table.prefetch(keys[i + lookahead]);
      if (const WrittenName* first = table.insert(keys[i])) {
        const WrittenName repeat = name_at(text, keys[i].offset);
        findings.push_back(
            detail::rules::defined_twice(repeat.name, {file, repeat.span}, {file, first->span}));
      }
    }
  }
  return findings;
}

}  // namespace schemacheck::checker
