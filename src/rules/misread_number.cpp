#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/number.hpp"
#include "rules/shapes.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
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

void suggest_decimal(Report& report, Span span, const WrittenNumber& written, std::string text) {
  report.help(fmt::format("write `{}`", text));
  // The zeros may be mere padding.
  if (written.base == WrittenNumber::Base::Octal) {
    report.guess(span, std::move(text));
  } else {
    report.fix(span, std::move(text));
  }
}

bool check_integer_reading(Context& context, Value value, Type declared) {
  const std::string_view spelling = value.spelling();
  if (is_short_decimal(spelling) || support::is_word_start(spelling.front())) return false;
  const WrittenNumber written = read_number(spelling);
  if (written.whole == value.integer()) return false;

  Report report = context.report(
      "misread-number", value.span(),
      fmt::format("PyTorch reads {} as {}", support::quote(spelling), value.integer()));
  report.note(std::string(why_misread(written)));
  const bool holds_floats =
      declared.kind() == TypeKind::Float || declared.kind() == TypeKind::Scalar;
  if (holds_floats && !written.is_integer_literal && written.value) {
    const bool is_hex = written.base == WrittenNumber::Base::Hexadecimal;
    std::string lowered(spelling);
    std::replace(lowered.begin(), lowered.end(), 'E', 'e');
    // PyTorch refuses what a double cannot hold at full precision.
    if (is_hex || !std::isnormal(*written.value)) return true;
    report.help("write the exponent with a lower-case `e`").fix(value.span(), lowered);
  } else if (written.whole) {
    suggest_decimal(report, value.span(), written, fmt::to_string(*written.whole));
  }
  return true;
}

// A lower-case `e` makes PyTorch take any number for a float, even as a hexadecimal digit.
bool check_float_reading(Context& context, Value value, Type declared) {
  if (declared.kind() == TypeKind::Float || !has_part(value.spelling(), "e")) return false;
  const WrittenNumber written = read_number(value.spelling());
  if (!written.is_integer_literal) return false;
  Report report = context.report("misread-number", value.span(),
                                 fmt::format("PyTorch reads {} as the float {}",
                                             support::quote(value.spelling()), value.number()));
  report.note(std::string(why_misread(written)));
  if (written.whole) suggest_decimal(report, value.span(), written, fmt::to_string(*written.whole));
  return true;
}

bool check_complex_reading(Context& context, Value value) {
  const WrittenNumber written = read_number(value.spelling());
  if (written.is_imaginary || (written.value == 0.0 && value.number() == 0.0)) return false;
  context
      .report(
          "misread-number", value.span(),
          fmt::format("PyTorch reads {} as {}j", support::quote(value.spelling()), value.number()))
      .note("it takes the last character of a `complex` default for a `j`, whatever it is")
      .help("end an imaginary default in `j`; for a real one, make the argument a `Scalar`");
  return true;
}

bool check_device_reading(Context& context, Value value) {
  std::string_view index = value.spelling();
  if (!has_part(index, ":")) return false;
  index.remove_prefix(index.find(':') + 1);
  index = index.substr(0, index.find_first_of("'\""));
  const std::optional<std::int64_t> written = read_number(index).whole;
  if (!written || written == value.integer()) return false;
  const std::string read = value.integer() == -1
                               ? std::string(value.string())
                               : fmt::format("{}:{}", value.string(), value.integer());
  context
      .report("misread-number", value.span(),
              fmt::format("PyTorch reads {} as `{}`", support::quote(value.spelling()), read))
      .note("a device index wraps around above 127");
  return true;
}

bool check_reading(Context& context, Value value, Argument argument) {
  switch (value.kind()) {
    case ValueKind::Int: return check_integer_reading(context, value, base_type(argument.type()));
    case ValueKind::Float: return check_float_reading(context, value, base_type(argument.type()));
    case ValueKind::Complex: return check_complex_reading(context, value);
    case ValueKind::Device: return check_device_reading(context, value);
    default: return false;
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

}  // namespace

bool check_misread_default(Context& context, Argument argument, Value value) {
  if (!context.wants("misread-number")) return false;
  if (value.kind() != ValueKind::List) return check_reading(context, value, argument);
  bool is_misread = false;
  for (const Value element : value.elements()) {
    is_misread |= check_reading(context, element, argument);
    if (element.span() == value.span()) break;  // one value, repeated
  }
  return is_misread;
}

void check_misread_list_size(Context& context, Argument slot) {
  const Span span = slot.list_size_span();
  const std::string_view spelling = context.text(span);
  if (is_short_decimal(spelling)) return;
  const std::int32_t size = slot.list_size().value_or(0);
  const WrittenNumber written = read_number(spelling);
  if (written.whole == size && !written.is_imaginary) return;

  Report report = context.report(
      "misread-number", span,
      fmt::format("PyTorch reads the list size {} as {}", support::quote(spelling), size));
  const bool wraps = written.is_integer_literal && written.whole > INT32_MAX &&
                     written.base == WrittenNumber::Base::Decimal;
  report.note(std::string(wraps ? "a list size wraps around at 32 bits" : why_misread(written)));
  if (written.whole && !written.is_imaginary && can_resize(slot, *written.whole)) {
    suggest_decimal(report, span, written, fmt::to_string(*written.whole));
  }
}

}  // namespace schemacheck::lint
