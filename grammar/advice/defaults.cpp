#include "grammar/advice/defaults.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "grammar/advice/draft.hpp"
#include "grammar/literals.hpp"
#include "support/ascii.hpp"
#include "support/suggest.hpp"
#include "support/utf8.hpp"

namespace schemacheck::grammar::advice {
namespace {

bool has_list_defaults(Type list) {
  const TypeKind kind = list.elements()[0].fake_kind();
  return kind == TypeKind::Int || kind == TypeKind::Float || kind == TypeKind::Bool ||
         kind == TypeKind::Complex;
}

std::string octal_escapes(std::string_view bytes) {
  std::string escapes;
  for (const char byte : bytes)
    escapes += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return escapes;
}

std::string utf8_of(std::uint32_t code_point) {
  const unsigned tail = code_point < 0x80      ? 0
                        : code_point < 0x800   ? 1
                        : code_point < 0x10000 ? 2
                                               : 3;
  const unsigned lead = tail == 0 ? 0 : 0xFF80U >> tail;
  std::string bytes(1, static_cast<char>(lead | code_point >> 6 * tail));
  for (unsigned left = tail; left-- > 0;) {
    bytes += static_cast<char>(0x80U | (code_point >> 6 * left & 0x3FU));
  }
  return bytes;
}

}  // namespace

Diagnostic unsuited_default(Type type, Value value, bool has_list_size) {
  Draft draft = error(codes::invalid_default, value.span(), "{} cannot be the default for {}",
                      quote(value.spelling()), quote(type.spelling()));
  const Span type_end{type.span().end, type.span().end};
  const bool is_list = value.kind() == ValueKind::List;
  const bool is_bracketed_type = type.spelling().find('[') != std::string_view::npos;
  if (value.kind() == ValueKind::None && type.kind() != TypeKind::None) {
    return draft.safe_fix(
        fmt::format("make the type optional: {}", quote(std::string(type.spelling()) + '?')),
        type_end, "?");
  }
  switch (type.fake_kind()) {
    case TypeKind::List:
      if (!has_list_defaults(type)) {
        return draft.note("only lists of `int`, `float`, `bool` and `complex` can have a default")
            .help("make the type optional, with `=None`");
      }
      if (has_list_size) return draft.note("a named constant is not repeated; write the list");
      return draft.note("a single value needs a list with a size, such as `int[2]`")
          .rewrite(false, fmt::format("[{}]", value.spelling()));
    case TypeKind::Optional:
      return draft.note("an optional takes `None` or a single value, never a list")
          .help(is_bracketed_type ? "default to `None`, or remove the `?`"
                                  : "write a single value");
    case TypeKind::Tensor:
    case TypeKind::Generator:
    case TypeKind::Quantizer: return draft.help("make the type optional, with `=None`");
    case TypeKind::Device: return draft.note("a device is a string, such as `\"cuda:0\"`");
    case TypeKind::Int:
    case TypeKind::Float:
    case TypeKind::Bool:
    case TypeKind::Complex:
      if (is_list) draft.guess("make the type a list", type_end, "[]");
      return draft;
    case TypeKind::Str:
    case TypeKind::Scalar: return draft.help("write a single value");
    default: return draft.note("PyTorch reads no default for this type");
  }
}

Diagnostic unsuited_element(Type list, Value element) {
  const Type wanted = list.elements()[0];
  Draft draft =
      error(codes::invalid_default, element.span(), "expected {} in the default, found {}",
            quote(wanted.spelling()), quote(element.spelling()));
  const double number = element.number();
  const bool is_small_whole =
      element.kind() == ValueKind::Float && number == std::trunc(number) && std::abs(number) < 1e15;
  if (wanted.fake_kind() == TypeKind::Int && is_small_whole) {
    draft.rewrite(true, fmt::to_string(static_cast<std::int64_t>(number)));
  } else if (wanted.kind() == TypeKind::Bool &&
             (element.spelling() == "0" || element.spelling() == "1")) {
    draft.rewrite(true, element.integer() == 0 ? "False" : "True");
  }
  return draft;
}

Diagnostic unknown_device(Value text) {
  Draft draft = error(codes::invalid_default, text.span(), "expected a device, found {}",
                      quote(text.spelling()));
  const std::string_view device = text.string();
  const std::string_view type = device.substr(0, device.find(':'));
  support::Suggester suggester(type == "gpu" ? "cuda" : type);
  for (const Constant& known : device_types) suggester.consider(known.name);
  if (const auto best = suggester.best()) {
    const std::string meant = fmt::format("{}{}", *best, device.substr(type.size()));
    if (read_device(meant)) return draft.rewrite(false, fmt::format("\"{}\"", meant));
  }
  return draft.note("a device is a type and an optional index, such as `\"cpu\"` or `\"cuda:1\"`");
}

Diagnostic unreadable_number(ValueKind kind, Span span, std::string_view spelling) {
  if (kind == ValueKind::Int) {
    return error(codes::invalid_number, span, "{} does not fit in a 64-bit integer",
                 quote(spelling))
        .note("the largest integer is 9223372036854775807");
  }
  if (kind == ValueKind::Complex && !spelling.ends_with('j')) {
    return error(codes::invalid_number, span, "expected an imaginary number, found {}",
                 quote(spelling))
        .note("a complex default has no real part, and is written like `2j`");
  }
  return error(codes::invalid_number, span, "{} is too large or too small for a double",
               quote(spelling))
      .note("a magnitude other than 0 lies between 2.3e-308 and 1.7e308");
}

Diagnostic unknown_escape(std::string_view rest, std::uint32_t offset) {
  const char letter = rest.size() > 1 ? rest[1] : '\0';
  const bool is_octal = letter >= '0' && letter <= '7';
  const std::size_t first_digit = is_octal ? 1 : 2;
  const std::size_t most_digits = is_octal        ? 3
                                  : letter == 'x' ? 2
                                  : letter == 'u' ? 4
                                  : letter == 'U' ? 8
                                                  : 0;
  const std::string_view digits = rest.substr(std::min(first_digit, rest.size()), most_digits);
  std::uint32_t value = 0;
  const std::size_t read =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, is_octal ? 8 : 16).ptr -
      digits.data();
  const std::size_t length = read != 0          ? first_digit + read
                             : rest.size() == 1 ? 1
                                                : 1 + support::decode_utf8(rest.substr(1)).length;
  const std::string_view escape = rest.substr(0, length);
  Draft draft = error(codes::invalid_string, {offset, offset + static_cast<std::uint32_t>(length)},
                      "PyTorch does not know the escape {}", quote(escape));
  if (letter == 'r') return draft.rewrite(true, octal_escapes("\r"));
  if (read != 0 && (is_octal || letter == 'x') && value <= 0xFF) {
    return draft.rewrite(true, octal_escapes(std::string(1, static_cast<char>(value))));
  }
  if (read != 0 && read == most_digits && !is_octal && value <= 0x10FFFF) {
    return draft.rewrite(true, octal_escapes(utf8_of(value)));
  }
  return draft.guess("for a backslash itself, write `\\\\`", {offset, offset}, "\\");
}

void offer_number(Diagnostic& refusal, const Constant& constant) {
  Draft draft{std::move(refusal)};
  refusal = draft.safe_fix(fmt::format("write its number, `{}`", constant.value), draft.span,
                           fmt::to_string(constant.value));
}

}  // namespace schemacheck::grammar::advice
