#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "registration/library.hpp"
#include "registration/python/names.hpp"
#include "support/word_map.hpp"

/// What is known of the values of a Python program.
namespace schemacheck::registration::python::evaluator {

struct Object;
/// Owned by a `Heap`. Null only for what is absent.
using Value = Object*;

struct Inferred;

/// What an unknown value was computed from.
struct Unknown {
  /// How directly it comes from an argument of a function with no known caller. Unless it is `Far`,
  /// following a caller may make it known.
  enum class Distance : std::uint8_t { Far, Part, Argument };

  const Inferred* inferred = nullptr;  // an inferred schema, or `inspect.signature`
  Distance distance = Distance::Far;
  bool is_from_build = false;  // something of a module that the build writes
  /// For the result of an unresolved function: its name and its first argument.
  std::string_view maker{};
  Value argument = nullptr;
  std::string_view name{};  // of the parameter, attribute or function that gave it
};

struct None {};

/// Bytes, a complex number, `...` or the like.
struct Exotic {};

/// A string, with a `Gap` for each part that is not known.
struct Text {
  MappedText mapped;
  const Inferred* inferred = nullptr;
  bool is_from_caller = false;  // a gap comes from an unknown caller's argument
};

/// A tuple, a list or a set.
struct Items {
  char bracket = '(';
  std::vector<Value> values{};
  bool is_exact = true;   // false after a change that may not have happened
  std::size_t depth = 0;  // of the conditions under which it was made
};

struct Dict {
  std::vector<std::pair<Value, Value>> entries{};
  bool is_exact = true;
  std::size_t depth = 0;
};

/// The variables of a module, a class, a call or an object.
struct Variables {
  const Module* module = nullptr;  // null for an object's
  Variables* parent = nullptr;     // where other names are looked up
  Syntax owner{};                  // the `Def`, `Lambda` or `Class`; absent for a module
  support::WordMap<Value> values{};
  /// The names that are declared `global` or `nonlocal`.
  std::vector<std::pair<std::string_view, Variables*>> borrowed{};

  [[nodiscard]] Value own(std::string_view name) const {
    const Value* value = values.find(name);
    return value != nullptr ? *value : nullptr;
  }
  [[nodiscard]] Value visible(std::string_view name) const {
    return visible(name, support::short_hash_of(name));
  }
  [[nodiscard]] Value visible(std::string_view name, support::ShortHash hash) const {
    for (const Variables* scope = this; scope != nullptr; scope = scope->parent) {
      const Value* value = scope->values.find(name, hash);
      if (value != nullptr && *value != nullptr) return *value;
    }
    return nullptr;
  }
};

struct Closure {
  enum class Receives : std::uint8_t { Instance, Class, Nothing, Property };

  Syntax node;       // a `Def` or a `Lambda`
  Variables* scope;  // in which it was made
  Variables* attributes;
  std::vector<Value> defaults{};  // one for each parameter
  Value owner = nullptr;          // the class of a method
  Value wrapped = nullptr;        // by `functools.wraps`
  Receives receives = Receives::Instance;
  bool is_disguised = false;      // by an unresolved decorator
  bool has_edited_hints = false;  // through `__annotations__` or `__signature__`

  [[nodiscard]] const Module& module() const { return *scope->module; }
};

struct Argument {
  Value value = nullptr;
  Location where{};
  std::string_view keyword{};

  explicit operator bool() const { return value != nullptr; }
};

struct Arguments {
  static constexpr std::size_t keyword_only = SIZE_MAX;

  std::vector<Argument> positional{};
  std::vector<Argument> keywords{};
  /// What an unknown `*` or `**` may pass.
  Argument more_positional{};
  Argument more_keywords{};

  [[nodiscard]] std::vector<Argument> all() const {
    std::vector<Argument> both = positional;
    both.insert(both.end(), keywords.begin(), keywords.end());
    return both;
  }
  [[nodiscard]] Argument named(std::string_view keyword) const {
    for (const Argument& argument : keywords) {
      if (argument.keyword == keyword) return argument;
    }
    return {};
  }
  /// What a parameter receives. One with no `keyword` is positional only.
  [[nodiscard]] Argument at(std::size_t position, std::string_view keyword = {}) const {
    if (position < positional.size()) return positional[position];
    if (const Argument argument = named(keyword)) return argument;
    if (more_positional && position != keyword_only) return more_positional;
    return keyword.empty() ? Argument{} : more_keywords;
  }
};

/// `functools.partial`, a bound method, or a decorator that waits for its function.
struct Partial {
  Value callee;
  Arguments arguments;
  /// The keyword by which the first argument of the call is passed on, if not by position.
  std::string_view awaited{};
};

struct Class {
  Variables* members;
  std::vector<Value> bases;
};

/// The attribute of an instance that holds its part of a base class from outside, such as
/// `Library`.
inline constexpr std::string_view base_object = "super()";

struct Instance {
  Value type;
  Variables* attributes;
};

/// A method of a value that is not of one of the project's classes.
struct Method {
  Value self;
  std::string_view name;
};

/// A module or a package of the tree.
struct Package {
  const Symbol* symbol;
};

/// Something that is not in the tree.
struct External {
  std::string name;  // such as `torch.library.define`, with `()` for the result of a call
  bool is_generated = false;
};

/// `origin[arguments]`, as in a type hint.
struct Generic {
  std::string origin;
  std::vector<Value> arguments;
};

struct LibraryObject {
  LibraryNamespace space;
  Library::Kind kind = Library::Kind::Fragment;
  Value dispatch_key = nullptr;
  /// Holds its definitions apart from all others, if it is destroyed before the program ends.
  Branch lifetime{};
  bool is_dropped = false;  // nothing keeps it when its function returns
};

/// What `custom_op` returns.
struct OperatorObject {
  const OperatorName* name;
};

/// One of several, by a condition that is not known.
struct Union {
  std::vector<Value> values;
};

/// Worked out only when it is needed, since that may parse another file.
struct Lazy {
  std::function<Value()> compute;
  bool may_register = false;
  bool is_running = false;
  Value result = nullptr;
};

struct Object {
  std::variant<Unknown, None, bool, std::int64_t, double, Exotic, Text, Items, Dict, Closure,
               Partial, Class, Instance, Method, Package, External, Generic, LibraryObject,
               OperatorObject, Union, Lazy>
      data;
  Location where;  // of the expression that made it
};

/// Null if the value is absent or of another kind.
template <typename Data>
Data* as(Value value) {
  return value != nullptr ? std::get_if<Data>(&value->data) : nullptr;
}

template <typename... Data>
bool is(Value value) {
  return ((as<Data>(value) != nullptr) || ...);
}

/// Whether it may be any value at all. A `Generic` may be `os.environ["A"]`.
inline bool is_unsettled(Value value) {
  return is<Unknown, Union, Lazy, External, Generic, Method>(value);
}

/// Empty unless the value is an `External`.
inline std::string_view external_name(Value value) {
  const auto* external = as<External>(value);
  return external != nullptr ? std::string_view(external->name) : std::string_view();
}

/// The last name by which a value that is not known was reached.
inline std::string_view name_of(Value value) {
  if (const auto* unknown = as<Unknown>(value)) return unknown->name;
  const auto* method = as<Method>(value);
  return method != nullptr ? method->name : last_name(external_name(value));
}

/// A call of `infer_schema`, or of `inspect.signature`.
struct Inferred {
  Argument function;
  Argument mutates_args{};
  Argument tags{};
  Value name = nullptr;
};

}  // namespace schemacheck::registration::python::evaluator
