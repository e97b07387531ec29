#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "registration/binding.hpp"
#include "registration/cpp/cursor.hpp"
#include "registration/cpp/names.hpp"

/// An object on which `def` may be called.
namespace schemacheck::registration::cpp {

struct Receiver {
  enum class Kind : std::uint8_t {
    Library,
    Doubtful,   // named by an unresolved macro
    Registrar,  // a `RegisterOperators`
    Module,     // pybind11's
    LookAlike,  // anything else that hides a receiver's name
  };

  std::string_view name{};
  Kind kind = Kind::LookAlike;
  Library::Kind block = Library::Kind::Fragment;
  LibraryNamespace library{};
  DispatchKey key{};
  bool is_stable_abi = false;
  /// A parameter that no known block passes a library to.
  bool is_loose = false;
  /// The conditions around the calls that pass it down, or a made-up one in a function that may
  /// never run.
  Branches branches{};
};

/// Whether the type resolves to `torch::Library`, or to that of the stable ABI.
bool is_library_type(const Files& files, const Context& context, Tokens type);

/// The receiver of the block that follows `name(arguments)`, where `name` is a library macro.
Receiver library_macro_receiver(const Token& name, Tokens arguments,
                                const syntax::cpp::Stream& stream);
/// The same for `PYBIND11_MODULE`.
Receiver module_receiver(Tokens arguments, const syntax::cpp::Stream& stream);
/// The receiver that `torch::Library name(arguments)` declares.
Receiver constructed_receiver(const Token& name, Tokens arguments);

/// `torch::kCUDA`, `c10::DispatchKey::CUDA` and the like.
DispatchKey read_dispatch_key(Tokens expression);

}  // namespace schemacheck::registration::cpp
