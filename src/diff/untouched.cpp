#include "diff/untouched.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "support/word_map.hpp"

namespace schemacheck::diff {
namespace {

/// `op.overload`, unless it is written with blanks.
std::optional<std::string_view> local_name_of(const Schema& schema) {
  const std::size_t overload = schema.overload().size();
  const std::size_t size = schema.base_name().size() + (overload > 0 ? overload + 1 : 0);
  const std::size_t begin = schema.name_span().end - schema.base_name().size();
  if (begin + size != schema.overload_span().end) return std::nullopt;
  return schema.text().substr(begin, size);
}

bool has_only_lists(const Version& version) {
  return version.run.signatures.empty() &&
         std::ranges::none_of(version.run.schemas, &checker::LoadedSchema::definition);
}

}  // namespace

Untouched::Untouched(const Version& before, const Version& after)
    : olds(before.run.schemas.size()), news(after.run.schemas.size()) {
  // Among sources, or in a folder that holds the other side, a list may be a mere copy.
  if (!has_only_lists(before) || !has_only_lists(after) ||
      before.named_file.empty() != after.named_file.empty()) {
    return;
  }
  struct Uses {
    std::uint32_t old_position = 0;
    std::uint32_t new_position = 0;
    std::uint32_t count = 0;
    bool is_same = false;
  };
  std::vector<Uses> all;
  support::WordMap<std::size_t> numbers;
  std::size_t next = 0;
  // Both sides usually have the same order, and trying the next name first avoids a cache miss.
  const auto uses_of = [&](std::string_view name, std::uint32_t first_count) -> Uses& {
    if (next == all.size() || numbers.entries()[next].word != name)
      next = numbers.add(name, all.size());
    if (next == all.size()) all.push_back({.count = first_count});
    return all[next++];
  };
  for (std::uint32_t position = 0; position < olds.size(); ++position) {
    const auto name = local_name_of(before.run.schemas[position].schema);
    if (!name) return;
    Uses& uses = uses_of(*name, 0);
    uses = {position, 0, uses.count + 1};
  }
  for (std::uint32_t position = 0; position < news.size(); ++position) {
    const Schema& schema = after.run.schemas[position].schema;
    const auto name = local_name_of(schema);
    if (!name) return;
    // A name that only the new side has starts at 2, so that it never counts as a pair.
    Uses& uses = uses_of(*name, 2);
    uses.new_position = position;
    uses.is_same =
        ++uses.count == 2 && before.run.schemas[uses.old_position].schema.text() == schema.text();
  }
  for (const Uses& uses : all) {
    if (!uses.is_same) continue;
    olds[uses.old_position] = news[uses.new_position] = true;
    ++count;
  }
}

}  // namespace schemacheck::diff
