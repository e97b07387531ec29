#pragma once

#include <forward_list>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/model.hpp"
#include "support/word_map.hpp"

namespace schemacheck::models {

/// The models of one name, of which the arguments of a call choose. Empty for an unknown name.
struct Overloads : std::span<const Model* const> {
  std::string_view name{};
  bool is_attribute = false;
};

/// A project's own models, and behind them the built-in ones. Any thread may ask.
class Models {
 public:
  explicit Models(std::vector<Entry> entries);
  Models(const Models&) = delete;
  Models& operator=(const Models&) = delete;

  [[nodiscard]] Overloads function(std::string_view name) const {
    return remembered(&Models::functions_, name);
  }
  [[nodiscard]] Overloads attribute(std::string_view name) const {
    return remembered(&Models::attributes_, name);
  }
  /// Those that have `metadata`, for the name that gave these.
  [[nodiscard]] Overloads formulas(const Overloads& models) const {
    return remembered(models.is_attribute ? &Models::attribute_formulas_ : &Models::formulas_,
                      models.name);
  }

 private:
  struct Row {
    std::vector<const Model*> overloads;
    std::string_view like;
  };
  struct Table {
    void add(std::string_view name, const Entry& entry);

    support::WordMap<Row> rows;
    /// The patterns by what stands before their first `*`, so that a name meets few of them.
    support::WordMap<std::vector<std::string_view>> patterns;
    std::vector<std::size_t> prefix_sizes;  // the longest first
    mutable support::WordMap<Overloads> answers;
  };

  /// Most names have no model, and that takes a search of the patterns to tell.
  [[nodiscard]] Overloads remembered(Table Models::*table, std::string_view name) const;
  [[nodiscard]] Overloads find(Table Models::*table, std::string_view name, int depth = 0) const;

  std::vector<Entry> entries_;
  Table functions_;
  Table attributes_;
  Table formulas_;
  Table attribute_formulas_;
  mutable std::shared_mutex mutex_;
  mutable std::forward_list<std::string> asked_;  // which the answers' words view
};

}  // namespace schemacheck::models
