#include "report/json_writer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/text.hpp"
#include "support/ascii.hpp"

namespace schemacheck::report {
namespace {

bool is_plain_json(char c) {
  return support::is_ascii(c) && c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '#';
}

/// Writes the first character of `text` and gives its length.
std::size_t write_json_character(Output& output, std::string_view text) {
  const support::CodePoint character = support::decode_utf8(text);
  const auto value = static_cast<std::uint32_t>(character.value);
  if (!character.is_valid) {
    output.write("\\ufffd");
  } else if (value == '"' || value == '\\') {
    output.print("\\{}", text.front());
  } else if ((is_unsafe_to_show(character) && value <= 0xFFFF) || text.starts_with("##[")) {
    output.print("\\u{:04x}", value);
  } else {
    output.write(text.substr(0, character.length));
  }
  return character.length;
}

}  // namespace

void JsonWriter::string(std::string_view key, std::string_view value) {
  if (JsonSink* sink = output_.json_sink) return sink->add(key, value);
  start(key);
  output_.write("\"");
  while (!value.empty()) {
    const std::size_t plain =
        std::find_if_not(value.begin(), value.end(), is_plain_json) - value.begin();
    output_.write(value.substr(0, plain));
    value.remove_prefix(plain);
    if (!value.empty()) value.remove_prefix(write_json_character(output_, value));
  }
  output_.write("\"");
}

void JsonWriter::strings(std::string_view key, std::span<const std::string> values) {
  array(key, [&] {
    for (const std::string& value : values) string({}, value);
  });
}

void JsonWriter::number(std::string_view key, std::int64_t value) {
  if (JsonSink* sink = output_.json_sink) return sink->add(key, value);
  start(key);
  const fmt::format_int digits(value);
  output_.write({digits.data(), digits.size()});
}

void JsonWriter::boolean(std::string_view key, bool value) {
  if (JsonSink* sink = output_.json_sink) return sink->add(key, value);
  start(key);
  output_.write(value ? "true" : "false");
}

void JsonWriter::null(std::string_view key) {
  if (JsonSink* sink = output_.json_sink) return sink->add(key, nullptr);
  start(key);
  output_.write("null");
}

void JsonWriter::start(std::string_view key) {
  if (!is_first_) output_.write(",");
  is_first_ = false;
  if (key.empty()) {
    if (depth_ == 2) output_.write("\n");  // a line for each item of the document's own arrays
    return;
  }
  output_.write("\"");
  output_.write(key);
  output_.write("\":");
}

void JsonWriter::open(std::string_view key, std::string_view bracket) {
  if (JsonSink* sink = output_.json_sink) return sink->open(key, bracket == "[");
  start(key);
  output_.write(bracket);
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(std::string_view bracket) {
  if (JsonSink* sink = output_.json_sink) return sink->close();
  output_.write(bracket);
  is_first_ = false;
  if (--depth_ == 0) output_.write("\n");
}

}  // namespace schemacheck::report
