#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <schemacheck/export.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

/// Operators by name and overload. What it hands out is valid until the next `add`.
class SCHEMACHECK_API SCHEMACHECK_ABI_TAG Registry {
 public:
  struct Entry {
    std::string name;  ///< With the namespace, without the overload.
    Schema schema;
  };

  /// `library_namespace` serves a schema that writes none. Returns false, and changes nothing, if
  /// the name and overload are taken.
  bool add(Schema schema, std::string_view library_namespace = {});

  /// Null if absent. As in `torch.ops`, `default` also names the empty overload.
  [[nodiscard]] const Schema* find(std::string_view name, std::string_view overload = {}) const;
  /// In the order of adding, which is the order in which PyTorch tries them.
  [[nodiscard]] std::vector<const Schema*> overloads(std::string_view name) const;
  /// In the order of adding.
  [[nodiscard]] std::span<const Entry> entries() const noexcept { return entries_; }
  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> by_full_name_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_name_;
};

}  // namespace schemacheck
