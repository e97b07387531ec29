#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/call.hpp>
#include <schemacheck/diagnostic.hpp>

namespace schemacheck::sources::python {

/// What the code around a call takes from its results.
struct ResultUse {
  enum class Kind : std::uint8_t {
    Unpacked,         // into `number` names
    UnpackedStarred,  // into `number` names and a `*rest`
    Indexed,          // at `number`, which may be negative
  };

  Kind kind = Kind::Unpacked;
  std::int64_t number = 0;
  Span span;
};

/// `torch.ops.space.name(...)` or `torch.ops.space.name.overload(...)`.
struct OperatorCall {
  std::string space;
  std::string name;
  std::string overload{};  // `default` stays as it is written
  Span callee{};
  bool has_star = false;  // `*args` or `**kwargs`, so that `call` says nothing
  Call call{};
  std::vector<Span> argument_spans{};
  std::vector<ResultUse> uses{};
};

/// The calls of a file that are meant to succeed: not those under `assertRaises` or `try`.
std::vector<OperatorCall> read_calls(std::string_view text);

}  // namespace schemacheck::sources::python
