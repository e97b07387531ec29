#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

namespace detail {

/// What `->` reaches in a temporary result. A pointer cannot say that its target is temporary.
template <typename T>
struct Temporary : T {};

template <>
struct Temporary<Schema> : Schema {
  [[nodiscard]] OwningRange<Argument> arguments() const { return {*this, &Schema::arguments}; }
  [[nodiscard]] OwningRange<Argument> returns() const { return {*this, &Schema::returns}; }
  [[nodiscard]] OwningRange<Alias> dropped_aliases() const {
    return {*this, &Schema::dropped_aliases};
  }
};

}  // namespace detail

/// A value, or at least one diagnostic that says why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  explicit Result(T value) noexcept : value_(detail::Temporary<T>{std::move(value)}) {}
  explicit Result(std::vector<Diagnostic> errors) noexcept : diagnostics_(std::move(errors)) {}

  [[nodiscard]] bool has_value() const noexcept { return value_.has_value(); }
  explicit operator bool() const noexcept { return has_value(); }
  /// These four require a value.
  const T& operator*() const& noexcept { return *value_; }
  T operator*() && noexcept { return std::move(*value_); }
  const T* operator->() const& noexcept { return &*value_; }
  const detail::Temporary<T>* operator->() const&& noexcept SCHEMACHECK_BORROWS { return &*value_; }
  /// In text order; empty when there is a value.
  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const& noexcept {
    return diagnostics_;
  }
  [[nodiscard]] std::vector<Diagnostic> diagnostics() && noexcept {
    return std::move(diagnostics_);
  }

 private:
  std::optional<detail::Temporary<T>> value_;
  std::vector<Diagnostic> diagnostics_;
};

using ParseResult = Result<Schema>;

/// Gives PyTorch's verdict on one schema. The result outlives `text`. Bad input never throws,
/// aborts or prints; only exhausted memory throws.
SCHEMACHECK_API ParseResult parse(std::string_view text, const ParseOptions& options = {});

struct OperatorName {
  std::string name;  ///< With the namespace, if one is written.
  std::string overload;

  friend bool operator==(const OperatorName&, const OperatorName&) = default;
};

/// Reads a bare operator name, such as `aten::add.Tensor`.
SCHEMACHECK_API Result<OperatorName> parse_name(std::string_view text,
                                                const ParseOptions& options = {});

/// Parses many schemas in turn, reusing its memory. Use one for each thread.
class SCHEMACHECK_API Parser {
 public:
  explicit Parser(ParseOptions options = {});
  Parser(Parser&&) noexcept;
  Parser& operator=(Parser&&) noexcept;
  ~Parser();

  /// The result is valid until the next call. Copy it, or its schema, to keep it.
  const ParseResult& parse(std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace schemacheck
