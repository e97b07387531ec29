#pragma once

#include <vector>

#include "sources/cpp/token.hpp"
#include "sources/facts.hpp"

/// Turns the arguments of one registration, with macros expanded, into facts.
namespace schemacheck::sources::cpp {

/// Where a registration stands.
struct Site {
  LibraryNamespace library;
  std::vector<Branch> branches;
  Span statement;
  bool is_stable_abi = false;  // every kernel is boxed there
  /// The receiver may not be a library, so only text that is shaped like a schema counts.
  bool is_doubtful = false;
};

void record_def(Tokens arguments, const Site& site, SourceFacts& facts);
void record_impl(Tokens arguments, const Site& site, SourceFacts& facts);
/// `TORCH_SELECTIVE_SCHEMA` outside a `def`, as TorchScript's own operators are written.
void record_selective_schema(Tokens arguments, const Site& site, SourceFacts& facts);
/// A statement in a library's block that calls a macro from another file.
void record_unknown_macro(const Token& name, Tokens arguments, const Site& site, bool can_define,
                          SourceFacts& facts);
void record_unreadable(const Site& site, SourceFacts& facts);

}  // namespace schemacheck::sources::cpp
