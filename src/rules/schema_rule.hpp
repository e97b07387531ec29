#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>
#include <schemacheck/validate.hpp>

#include "rules/reporter.hpp"

/// What a rule for one schema includes. Such a rule is part of the library.
namespace schemacheck::detail::rules {

/// What a project shows about an operator. The default answers are for a schema that has no
/// project.
class Evidence {
 public:
  /// How the author wrote the schema, and so how a remedy is worded.
  enum class Wording : std::uint8_t { Schema, Hints, Kernel };

  virtual ~Evidence() = default;

  [[nodiscard]] virtual Wording wording() const { return Wording::Schema; }
  /// Only Python's `define` holds a schema against its tags.
  [[nodiscard]] virtual bool has_checked_tags() const { return true; }
  [[nodiscard]] virtual bool may_have_cpp_kernel() const { return true; }
  /// Whether it has only device kernels and no fake, so that tracing needs PyTorch's automatic one.
  [[nodiscard]] virtual bool needs_automatic_fake() const { return false; }
  /// If not, `None` also stands for each default that is not known.
  [[nodiscard]] virtual bool knows_defaults() const { return true; }
  [[nodiscard]] virtual bool has_backward() const { return false; }
  /// Whether the definition has a `mutates_args`, which must agree with the marks.
  [[nodiscard]] virtual bool lists_writes() const { return false; }
  /// Why what `torch.compile` refuses does not matter here; empty if it does.
  [[nodiscard]] virtual std::string_view why_not_compiled() const { return {}; }
  /// Why a call that has no result and no `!` is not lost; empty if it may be.
  [[nodiscard]] virtual std::string_view why_not_dropped() const { return {}; }
};

/// What one pass over a schema finds. Most rules then need look no further.
struct Survey {
  std::size_t first_default = 0;  // the number of arguments, if none has one
  std::size_t written_arguments = 0;
  bool has_annotated_argument = false;
  bool has_annotated_return = false;
  bool has_list_size = false;
};

/// One schema under validation.
struct Subject : Survey {
  Subject(const Schema& checked, const ValidateOptions& chosen, const Evidence& shown);

  [[nodiscard]] std::string_view text(Span span) const { return span.in(schema.text()); }
  [[nodiscard]] bool is_tagged() const { return options.has_out_tag || options.has_inplace_tag; }

  const Schema& schema;
  const ValidateOptions& options;
  const Evidence& evidence;
  Range<Argument> arguments;
  Range<Argument> returns;

  /// Whether PyTorch treats the operator as a custom one, rather than as one of its own.
  bool is_custom;
};

/// Runs every chosen rule for one schema.
void check_schema(const Subject& subject, Reporter& reporter);

/// What would go wrong if an argument were marked as written and nothing else changed, or empty.
std::string why_no_write_mark(const Subject& subject);

/// The empty span after `span`, where an edit inserts.
constexpr Span end_of(Span span) { return {span.end, span.end}; }

/// The namespace that the operator is registered in; empty if unknown.
std::string_view effective_namespace(const Schema& schema, const ValidateOptions& options);

}  // namespace schemacheck::detail::rules
