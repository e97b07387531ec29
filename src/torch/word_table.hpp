#pragma once

#include <initializer_list>
#include <string_view>

#include "support/word_map.hpp"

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
    for (const auto& [value, names] : rows) values_.add_each(names, value);
  }

  [[nodiscard]] const Value* find(std::string_view name) const { return values_.find(name); }

 private:
  support::WordMap<Value> values_;
};

}  // namespace schemacheck::torch
