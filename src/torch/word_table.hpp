#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <unordered_map>

namespace schemacheck::torch {

/// A table whose rows each give one value to many names.
template <typename Value>
class WordTable {
 public:
  struct Row {
    Value value;
    std::string_view names;  // with a space between them
  };

  WordTable(std::initializer_list<Row> rows) {
    for (auto [value, names] : rows) {
      while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        values_.emplace(name, value);
        names.remove_prefix(std::min(name.size() + 1, names.size()));
      }
    }
  }

  [[nodiscard]] const Value* find(std::string_view name) const {
    const auto found = values_.find(name);
    return found != values_.end() ? &found->second : nullptr;
  }

 private:
  std::unordered_map<std::string_view, Value> values_;
};

}  // namespace schemacheck::torch
