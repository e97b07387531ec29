#include "grammar/build_aliases.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>

namespace schemacheck::grammar {

void add_fresh_alias(Builder& builder) {
  std::array<char, 16> name{};
  const char* end = fmt::format_to(name.data(), "${}", builder.fresh_sets++);
  const Ref set = builder.nodes.add<schema::AliasSetNode>(builder.token(),
                                                          builder.add_text({name.data(), end}));
  open_alias(builder);
  current_alias(builder).before = {1, set};
  mark_write(builder);
  close_alias(builder);
}

schema::RefList take_several_sets(Builder& builder, Group group) {
  const auto name_of = [&](Ref set) {
    return schema::text_at(builder.nodes.data(), builder.nodes.at<schema::AliasSetNode>(set).name);
  };
  std::span<Ref> sets(&builder.stack.at<Ref>(group.mark),
                      (builder.stack.size() - group.mark) / sizeof(Ref));
  builder.stack.shrink_to(group.mark);
  // Nodes lie in written order, so sorting by `Ref` keeps the first of equals, and restores that
  // order.
  std::ranges::sort(sets, {}, [&](Ref set) { return std::pair(name_of(set), set); });
  const auto same_name = [&](Ref left, Ref right) { return name_of(left) == name_of(right); };
  sets = sets.first(std::unique(sets.begin(), sets.end(), same_name) - sets.begin());
  if (sets.size() == 1) return {1, sets[0]};
  const Ref written = builder.nodes.add_bytes(sets.data(), sets.size_bytes());
  builder.nodes.add_bytes(sets.data(), sets.size_bytes());
  std::ranges::sort(std::span(&builder.nodes.at<Ref>(written), sets.size()));
  return {static_cast<std::uint32_t>(sets.size()), written};
}

void list_dropped_aliases(Builder& builder) {
  const Group group{builder.stack.size(), 0};
  for (Ref alias = builder.last_dropped; alias != 0;
       alias = builder.nodes.at<schema::AliasNode>(alias).previous_dropped) {
    builder.stack.add<Ref>(alias);
  }
  std::reverse(&builder.stack.at<Ref>(group.mark), &builder.stack.at<Ref>(builder.stack.size()));
  const schema::RefList dropped = builder.take_group(group);
  builder.schema().dropped_aliases = dropped;
}

}  // namespace schemacheck::grammar
