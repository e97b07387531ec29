#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::syntax::yaml {

enum class Style : std::uint8_t { Plain, SingleQuoted, DoubleQuoted, Block };

struct Event {
  enum class Kind : std::uint8_t { Scalar, Alias, Sequence, Mapping, Close, Other, End, Error };

  Kind kind = Kind::Other;
  Span span{};
  /// A scalar's value or an error's cause, valid until the next event.
  std::string_view value{};
  Style style = Style::Plain;
  bool is_flow = false;  // of a sequence or a mapping
  /// The anchor that a scalar sets or an alias names, valid as long as `value`.
  std::string_view anchor{};
};

/// libyaml's events, with byte offsets in place of its counts of characters.
class EventStream {
 public:
  /// `text` must outlive the stream.
  explicit EventStream(std::string_view text);
  ~EventStream();

  Event next();

 private:
  struct Parser;

  void repair(std::size_t at, std::size_t length, char replacement);
  std::uint32_t offset_of(std::size_t character);
  std::uint32_t walk_to(std::size_t character);
  Event error();

  std::string_view original_;
  std::string_view text_;
  std::string repaired_;  // a copy with `?` for each byte that libyaml refuses, if there is one
  std::unique_ptr<Parser> parser_;
  bool is_ascii_ = true;
  std::size_t last_character_ = 0;
  std::uint32_t last_offset_ = 0;
};

}  // namespace schemacheck::syntax::yaml
