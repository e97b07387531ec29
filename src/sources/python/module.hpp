#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/facts.hpp"
#include "sources/python/code.hpp"
#include "sources/python/names.hpp"
#include "sources/python/strings.hpp"

namespace schemacheck::sources::python {

/// A call to a name, such as `a.b(c)` or `a().b(c)`.
struct CallSite {
  Tokens callee;
  TokenId open = 0;
  Arguments arguments{};
};

/// An object that operators are registered on.
struct Library {
  enum class Evidence : std::uint8_t {
    None,
    Spelling,  // its name or its class's name says so
    Certain,   // it comes from `torch.library.Library(...)`
  };

  Evidence evidence = Evidence::None;
  LibraryNamespace space{};
};

/// One file with everything that is worked out about it, for the readers of its calls.
class Module {
 public:
  explicit Module(std::string_view text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Code code;
  const Names names;
  Strings strings;
  const bool mentions_torch;

  [[nodiscard]] CallSite call_at(TokenId open) const;
  [[nodiscard]] Span span(const CallSite& call) const;
  /// What the call's method is called on; empty for a plain function.
  [[nodiscard]] Tokens receiver(const CallSite& call) const;
  /// The name in `torch.library` that a callee may stand for, or empty.
  [[nodiscard]] std::string torch_function(Tokens callee) const;

  Library library(Tokens expression) { return library(expression, 0); }
  /// The library that the call makes, if it makes one.
  const Library& library_made_by(TokenId open);

  [[nodiscard]] std::vector<Branch> branches(TokenId at) const;
  /// Whether the code around a token allows for an operator being there already, or being absent.
  [[nodiscard]] bool is_guarded(TokenId at) const;

 private:
  Library library(Tokens expression, int depth);

  std::vector<bool> guards_;              // by statement
  std::vector<TokenId> destructions_;     // the calls of `_destroy`, which forgets definitions
  std::map<TokenId, Library> libraries_;  // by the parenthesis of the call that makes them
};

}  // namespace schemacheck::sources::python
