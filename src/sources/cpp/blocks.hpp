#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/cpp/token.hpp"
#include "sources/facts.hpp"

/// What introduces an object that `def` may be called on.
namespace schemacheck::sources::cpp {

struct Receiver {
  enum class Kind : std::uint8_t {
    Library,
    Doubtful,   // named by a macro from another file
    LookAlike,  // a pybind11 module
  };

  std::string_view name{};
  Kind kind = Kind::LookAlike;
  LibraryBlock::Kind block = LibraryBlock::Kind::Fragment;
  LibraryNamespace library{};
  bool is_stable_abi = false;
  /// For a parameter or a local: code that may never run, unlike a block.
  std::optional<Branch> function_branch{};
  std::string_view function_name{};
};

/// `TORCH_LIBRARY`, its relatives, and wrappers that have it in their name.
bool is_library_macro(const Token& name);
/// The receiver of the block that follows `name(arguments)`, where `name` is a library macro.
Receiver library_macro_receiver(const Token& name, Tokens arguments);
/// The same for any other macro, whose last argument is `last`.
Receiver other_macro_receiver(const Token& name, const Token& last);
/// The receiver that `torch::Library name(arguments)` declares.
Receiver constructed_receiver(const Token& name, Tokens arguments);

}  // namespace schemacheck::sources::cpp
