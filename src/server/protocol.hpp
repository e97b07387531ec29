#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include <schemacheck/diagnostic.hpp>

#include "server/lines.hpp"

/// The protocol's small parts, as JSON.
namespace schemacheck::server {

using Json = nlohmann::json;

/// Sends a notification.
using Notify = std::function<void(std::string_view method, Json params)>;

enum class ErrorCode : std::int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  NotInitialized = -32002,
  Cancelled = -32800,
};

class ProtocolError : public std::runtime_error {
 public:
  ProtocolError(ErrorCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

/// The value at a JSON pointer such as `/a/b`, or null.
inline const Json& optional_at(const Json& json, const char* path) {
  static const Json null;
  const Json::json_pointer pointer(path);
  return json.contains(pointer) ? json[pointer] : null;
}

inline void from_json(const Json& json, Position& position) {
  const auto number = [&](const char* key) {
    if (json.at(key).is_number_unsigned()) {
      return static_cast<std::uint32_t>(
          std::min<std::uint64_t>(json[key].get<std::uint64_t>(), UINT32_MAX));
    }
    throw ProtocolError(ErrorCode::InvalidParams, "a position has numbers from 0");
  };
  position = {number("line"), number("character")};
}

inline void to_json(Json& json, Position position) {
  json = {{"line", position.line}, {"character", position.character}};
}

inline Span span_of(const Json& range, const Lines& lines) {
  const std::uint32_t start = lines.offset(range.at("start"));
  const std::uint32_t end = lines.offset(range.at("end"));
  return {std::min(start, end), std::max(start, end)};
}

inline Json range_of(Span span, const Lines& lines) {
  return {{"start", lines.position(span.begin)}, {"end", lines.position(span.end)}};
}

}  // namespace schemacheck::server
