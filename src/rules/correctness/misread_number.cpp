#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/number.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule misread_number_rule{
    .code = "misread-number",
    .group = "correctness",
    .summary = "A number that PyTorch reads as another value",
    .harm =
        "PyTorch reads only the leading decimal digits of an integer, so `0x10` is 0, `1E3` is 1 "
        "and `010` is 10. It drops the last character of a `complex` default, wraps a list size "
        "to 32 bits and wraps a device index to 8. Callers get the other value with no warning.",
    .bad = "lab::hash(Tensor keys, int seed=0x2A) -> Tensor",
    .good = "lab::hash(Tensor keys, int seed=42) -> Tensor",
};

namespace {

// The usual case, which needs no second reading.
bool is_short_decimal(std::string_view spelling) {
  if (spelling.starts_with('-')) spelling.remove_prefix(1);
  return spelling.size() < 10 && (spelling.size() == 1 || !spelling.starts_with('0')) &&
         std::all_of(spelling.begin(), spelling.end(), support::is_digit);
}

std::string_view why_misread(const WrittenNumber& written) {
  switch (written.base) {
    case WrittenNumber::Base::Hexadecimal: return "PyTorch has no hexadecimal integers";
    case WrittenNumber::Base::Octal: return "a leading zero does not mean octal in a schema";
    case WrittenNumber::Base::Decimal: break;
  }
  return "PyTorch reads the leading digits and ignores the rest";
}

/// Such an argument needs another default, and not another spelling.
bool refuses_numbers(TypeKind kind) {
  return kind == TypeKind::Bool || kind == TypeKind::Tensor || kind == TypeKind::List;
}

void suggest_decimal(Report& report, Span span, const WrittenNumber& written, std::string text) {
  report.help(fmt::format("write `{}`", text));
  // The zeros may be mere padding.
  if (written.base == WrittenNumber::Base::Octal) {
    report.guess(span, std::move(text));
  } else {
    report.fix(span, std::move(text));
  }
}

void check_integer_reading(Value value, Type declared, Reporter& reporter) {
  const std::string_view spelling = value.spelling();
  if (is_short_decimal(spelling) || support::is_word_start(spelling.front())) return;
  const WrittenNumber written = read_number(spelling);
  if (written.whole == value.integer()) return;

  Report report = reporter.report(
      value.span(),
      fmt::format("PyTorch reads {} as {}", support::quote(spelling), value.integer()));
  report.note(std::string(why_misread(written)));
  const bool holds_floats =
      declared.kind() == TypeKind::Float || declared.kind() == TypeKind::Scalar;
  if (holds_floats && !written.is_integer_literal && written.value) {
    const bool is_hex = written.base == WrittenNumber::Base::Hexadecimal;
    std::string lowered(spelling);
    std::replace(lowered.begin(), lowered.end(), 'E', 'e');
    // PyTorch refuses what a double cannot hold at full precision.
    if (is_hex || !std::isnormal(*written.value)) return;
    report.help("write the exponent with a lower-case `e`").fix(value.span(), lowered);
  } else if (written.whole && !refuses_numbers(declared.kind())) {
    suggest_decimal(report, value.span(), written, fmt::to_string(*written.whole));
  }
}

// A lower-case `e` makes PyTorch take any number for a float, even as a hexadecimal digit.
void check_float_reading(Value value, Type declared, Reporter& reporter) {
  if (declared.kind() == TypeKind::Float || !contains(value.spelling(), "e")) return;
  const WrittenNumber written = read_number(value.spelling());
  if (!written.is_integer_literal) return;
  Report report =
      reporter.report(value.span(), fmt::format("PyTorch reads {} as the float {}",
                                                support::quote(value.spelling()), value.number()));
  report.note(std::string(why_misread(written)));
  if (written.whole && !refuses_numbers(declared.kind()))
    suggest_decimal(report, value.span(), written, fmt::to_string(*written.whole));
}

void check_complex_reading(Value value, Reporter& reporter) {
  const WrittenNumber written = read_number(value.spelling());
  if (written.is_imaginary || (written.value == 0.0 && value.number() == 0.0)) return;
  reporter
      .report(value.span(), fmt::format("PyTorch reads {} as {}j", support::quote(value.spelling()),
                                        value.number()))
      .note("it takes the last character of a `complex` default for a `j`, whatever it is")
      .help("end an imaginary default in `j`; for a real one, make the argument a `Scalar`");
}

void check_device_reading(Value value, Reporter& reporter) {
  std::string_view index = value.spelling();
  if (!contains(index, ":")) return;
  index.remove_prefix(index.find(':') + 1);
  index = index.substr(0, index.find_first_of("'\""));
  const std::optional<std::int64_t> written = read_number(index).whole;
  if (!written || written == value.integer()) return;
  const std::string read = value.integer() == -1
                               ? std::string(value.string())
                               : fmt::format("{}:{}", value.string(), value.integer());
  reporter
      .report(value.span(),
              fmt::format("PyTorch reads {} as `{}`", support::quote(value.spelling()), read))
      .note("a device index wraps around above 127");
}

void check_reading(Value value, Type declared, Reporter& reporter) {
  switch (value.kind()) {
    case ValueKind::Int: return check_integer_reading(value, declared, reporter);
    case ValueKind::Float: return check_float_reading(value, declared, reporter);
    case ValueKind::Complex: return check_complex_reading(value, reporter);
    case ValueKind::Device: return check_device_reading(value, reporter);
    default: return;
  }
}

// Another size repeats an unbracketed default another number of times, which the parser may refuse.
bool can_resize(Argument slot, std::int64_t size) {
  const std::optional<Value> value = slot.default_value();
  if (!value || value->kind() != ValueKind::List || value->spelling().starts_with('[')) {
    return size <= INT32_MAX;
  }
  const bool suits_elements =
      !value->elements().empty() || (is_short_decimal(value->spelling()) &&
                                     slot.type().elements().front().fake_kind() == TypeKind::Int);
  return suits_elements && size <= ParseOptions{}.max_repeat;
}

void check_misread_default(Argument argument, Value value, Reporter& reporter) {
  if (value.kind() != ValueKind::List)
    return check_reading(value, unwrap(argument.type(), TypeKind::Optional), reporter);
  for (const Value element : value.elements()) {
    check_reading(element, base_type(argument.type()), reporter);
    if (element.span() == value.span()) break;  // one value, repeated
  }
}

void check_misread_list_size(const Subject& subject, Argument slot, Reporter& reporter) {
  const Span span = slot.list_size_span();
  const std::string_view spelling = subject.text(span);
  if (is_short_decimal(spelling)) return;
  const std::int32_t size = slot.list_size().value_or(0);
  const WrittenNumber written = read_number(spelling);
  if (written.whole == size && !written.is_imaginary) return;

  Report report = reporter.report(
      span, fmt::format("PyTorch reads the list size {} as {}", support::quote(spelling), size));
  const bool wraps = written.is_integer_literal && written.whole > INT32_MAX &&
                     written.base == WrittenNumber::Base::Decimal;
  report.note(std::string(wraps ? "a list size wraps around at 32 bits" : why_misread(written)));
  if (written.whole && !written.is_imaginary && can_resize(slot, *written.whole)) {
    suggest_decimal(report, span, written, fmt::to_string(*written.whole));
  }
}

}  // namespace

void check_misread_number(const Subject& subject, Reporter& reporter) {
  for (std::size_t i = subject.first_default; i < subject.arguments.size(); ++i) {
    const Argument argument = subject.arguments[i];
    if (const std::optional<Value> value = argument.default_value()) {
      check_misread_default(argument, *value, reporter);
    }
  }
  if (!subject.has_list_size) return;
  for (const Range<Argument> slots : {subject.arguments, subject.returns}) {
    for (const Argument slot : slots) {
      if (slot.list_size()) check_misread_list_size(subject, slot, reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules
