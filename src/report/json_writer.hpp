#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include <span>
#include <string>
#include "report/output.hpp"

namespace schemacheck::report {

/// Takes the values of a JSON document in place of its text. An item of an array has no key.
class JsonSink {
 public:
  using Scalar = std::variant<std::nullptr_t, bool, std::int64_t, std::string_view>;

  virtual ~JsonSink() = default;
  virtual void open(std::string_view key, bool is_array) = 0;
  virtual void close() = 0;
  virtual void add(std::string_view key, const Scalar& value) = 0;
};

/// Streams one JSON document, so that a million findings need no tree in memory.
/// Each call writes a member of the open object or, with no key, an item of the open array.
class JsonWriter {
 public:
  explicit JsonWriter(Output& output) : output_(output) {}

  /// `write_members` fills the object. The outermost one ends the line.
  template <typename Write>
  void object(std::string_view key, const Write& write_members) {
    open(key, "{");
    write_members();
    close("}");
  }
  template <typename Write>
  void array(std::string_view key, const Write& write_items) {
    open(key, "[");
    write_items();
    close("]");
  }
  /// An array with an object for each item, which `write_members(item)` fills.
  template <typename Items, typename Write>
  void objects(std::string_view key, const Items& items, const Write& write_members) {
    array(key, [&] {
      for (const auto& item : items) object({}, [&] { write_members(item); });
    });
  }
  void strings(std::string_view key, std::span<const std::string> values);

  /// Bytes that are not UTF-8 become U+FFFD.
  void string(std::string_view key, std::string_view value);
  void number(std::string_view key, std::int64_t value);
  void count(std::string_view key, std::size_t value) {
    number(key, static_cast<std::int64_t>(value));
  }
  void boolean(std::string_view key, bool value);
  void null(std::string_view key);

 private:
  void start(std::string_view key);
  void open(std::string_view key, std::string_view bracket);
  void close(std::string_view bracket);

  Output& output_;
  unsigned depth_ = 0;
  bool is_first_ = true;
};

}  // namespace schemacheck::report
