#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "semantic/cpp/function.hpp"
#include "semantic/cpp/lookup.hpp"
#include "semantic/cpp/stubs.hpp"

namespace schemacheck::semantic::cpp {

/// The one `Function`, `Class` or `Constant` of each declaration.
class Symbols {
 public:
  explicit Symbols(const Files& files);

  [[nodiscard]] const Files& files() const { return files_; }
  [[nodiscard]] const Function* function(const Declaration& declaration) const;
  [[nodiscard]] const Class* type(const Declaration& declaration) const;
  /// The definitions of the functions among the declarations, as `file` would link them.
  [[nodiscard]] std::vector<const Function*> defined(FileId file, Declarations declarations) const;
  /// What a name means in a body.
  [[nodiscard]] Found look_up(Context context, const Name& name) const;
  /// The definitions that are closest to any file, of the free functions whose names end so.
  [[nodiscard]] std::vector<const Function*> definitions_of(FileId from, const Name& name) const;

 private:
  using Key = std::uint64_t;  // a file and an index of its outline

  [[nodiscard]] const Declaration* declaration_at(Key key) const;

  const Files& files_;
  Stubs stubs_;
  support::DerivedMap<Key, std::unique_ptr<Function>> functions_;
  support::DerivedMap<Key, std::unique_ptr<Class>> classes_;
  support::DerivedMap<Key, std::unique_ptr<Constant>> constants_;
};

}  // namespace schemacheck::semantic::cpp
