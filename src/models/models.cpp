#include "models/models.hpp"

#include <algorithm>
#include <functional>
#include <mutex>
#include <string>

#include "models/names.hpp"
#include "models/reader.hpp"

namespace schemacheck::models {
namespace {

constexpr int max_likes = 4;

}  // namespace

Models::Models(std::vector<Entry> entries) : entries_(std::move(entries)) {
  for (const Entry& entry : entries_) {
    const auto add = [&](Table& functions, Table& attributes) {
      for (const std::string& name : entry.functions) functions.add(name, entry);
      for (const std::string& name : entry.attributes) attributes.add(name, entry);
    };
    if (!entry.is_only_formula) add(functions_, attributes_);
    if (entry.model.metadata || !entry.like.empty()) add(formulas_, attribute_formulas_);
  }
}

void Models::Table::add(std::string_view name, const Entry& entry) {
  const std::size_t star = name.find('*');
  if (star != std::string_view::npos && !rows.contains(name)) {
    patterns.add(name.substr(0, star)).push_back(name);
    const auto place = std::ranges::lower_bound(prefix_sizes, star, std::greater());
    if (place == prefix_sizes.end() || *place != star) prefix_sizes.insert(place, star);
  }
  Row& row = rows.add(name);
  if (entry.like.empty()) return row.overloads.push_back(&entry.model);
  row.like = entry.like;
}

Overloads Models::remembered(Table Models::*table, std::string_view name) const {
  {
    const std::shared_lock lock(mutex_);
    if (const Overloads* known = (this->*table).answers.find(name)) return *known;
  }
  Overloads found = find(table, name);
  const std::scoped_lock lock(mutex_);
  found.name = asked_.emplace_front(name);
  found.is_attribute = table == &Models::attributes_;
  return (this->*table).answers.add(found.name, found);
}

Overloads Models::find(Table Models::*member, std::string_view written, int depth) const {
  static const Models built_in(built_in_entries());
  const std::string name = normalised(written);
  const auto overloads_of = [&](const Row& row, std::string_view matched) -> Overloads {
    if (row.like.empty() || depth == max_likes) return {row.overloads};
    std::string other(row.like);
    if (const std::size_t star = other.find('*'); star != std::string::npos)
      other.replace(star, 1, matched);
    return find(member, other, depth + 1);
  };
  for (const Table* table : {&(this->*member), &(built_in.*member)}) {
    if (const Row* row = table->rows.find(name)) return overloads_of(*row, {});
    for (const std::size_t size : table->prefix_sizes) {
      const auto* patterns =
          size <= name.size() ? table->patterns.find({name.data(), size}) : nullptr;
      if (patterns == nullptr) continue;
      for (const std::string_view pattern : *patterns) {
        const std::optional<std::string_view> matched = match(pattern, name);
        const Overloads found =
            matched ? overloads_of(*table->rows.find(pattern), *matched) : Overloads();
        if (!found.empty()) return found;
      }
    }
  }
  return {};
}

}  // namespace schemacheck::models
