#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "syntax/cpp/outline.hpp"

namespace schemacheck::syntax::cpp {

/// Adds declarations to an outline, each in the namespaces and classes that are open.
class OutlineBuilder {
 public:
  struct Scope {
    std::uint32_t region = 0;
    std::size_t first_region = 0;  // which stays when it is opened again
    Declaration* owner = nullptr;  // the innermost class
    bool is_internal = false;
    bool is_typedef = false;
  };
  using Scopes = std::vector<Scope>;

  OutlineBuilder(const Source& source, Outline& outline);

  /// Outermost first.
  [[nodiscard]] const Scopes& scopes() const { return scopes_; }
  [[nodiscard]] Declaration* owner() const { return scopes_.back().owner; }
  [[nodiscard]] bool can_open(const Head& head) const;

  /// Copies the tokens that the head points to.
  Declaration& declare(Head head, std::uint32_t offset);
  /// Of the variables that the head declares, the data members and the constants.
  void declare_variables(Head head, std::uint32_t offset);
  /// `list` is what stands between the braces.
  void declare_enumeration(const Head& head, Tokens list, std::uint32_t offset);
  /// Opens a namespace, a linkage or a class, which it declares. `tokens` are the whole head.
  void open(Head head, Tokens tokens, std::uint32_t offset, Span brace);
  /// Gives the class that is closed, if it waits for the name of a `typedef`.
  Declaration* close(Span brace);
  /// Closes what an arm of a conditional has opened, and opens again what it has closed.
  void restore(const Scopes& scopes, Span edge);

 private:
  void enter(Scope scope, Path path, Span brace);
  [[nodiscard]] const Path& path() const { return outline_.regions[scopes_.back().region].scope; }

  FileId file_;
  Outline& outline_;
  Scopes scopes_ = Scopes(1);
};

}  // namespace schemacheck::syntax::cpp
