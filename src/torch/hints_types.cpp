#include "torch/hints_types.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/ascii.hpp"

namespace schemacheck::torch {
namespace {

constexpr TorchVersion quoted_hints{2, 5};
constexpr TorchVersion modern_hints{2, 7};  // `list[int]`, and quoted ones by the module's names
constexpr TorchVersion opaque_hints{2, 10};

// Hints are compared by a spelling that is equal where Python's values are. These stand in it for
// a part that is in no table, and for one that may be.
constexpr std::string_view refused_part = "!";
constexpr std::string_view unknown_part = "?";
constexpr std::string_view number_spelling = "bool|float|int";

using NameTable = std::map<std::string_view, std::string_view>;

std::string_view find_name(const NameTable& table, std::string_view name) {
  const auto entry = table.find(name);
  return entry == table.end() ? std::string_view() : entry->second;
}

/// Whether the name is surely no alias of a type in the tables.
bool is_plain_foreign_name(std::string_view name) {
  static const std::set<std::string_view> modules = {
      "builtins", "collections", "collections.abc", "numbers",  "numpy", "numpy.typing",
      "pathlib",  "torch",       "torch.cuda",      "torch.nn", "typing"};
  return modules.contains(name.substr(0, name.rfind('.')));
}

std::string_view spelling_of_name(std::string_view name) {
  static const NameTable spellings = {
      {"None", "None"},
      {"builtins.bool", "bool"},
      {"builtins.float", "float"},
      {"builtins.int", "int"},
      {"builtins.list", "list"},
      {"builtins.str", "str"},
      {"builtins.tuple", "tuple"},
      {"collections.abc.Sequence", "abc.Sequence"},
      {"torch.Generator", "Generator"},
      {"torch.SymInt", "SymInt"},
      {"torch.Tensor", "Tensor"},
      {"torch._C.device", "device"},
      {"torch._C.dtype", "dtype"},
      {"torch._tensor.Tensor", "Tensor"},
      {"torch.device", "device"},
      {"torch.distributed.distributed_c10d.GroupName", "GroupName"},
      {"torch.dtype", "dtype"},
      {"torch.types.Device", refused_part},
      {"torch.types.Number", number_spelling},
      {"torch.types.Tensor", "Tensor"},
      {"torch.types._bool", "bool"},
      {"torch.types._device", "device"},
      {"torch.types._dtype", "dtype"},
      {"torch.types._float", "float"},
      {"torch.types._int", "int"},
      {"torch.types._str", "str"},
      {"types.NoneType", "NoneType"},
      {"typing.List", "List"},
      {"typing.Optional", "Optional"},
      {"typing.Sequence", "Sequence"},
      {"typing.Text", "str"},
      {"typing.Tuple", "Tuple"},
      {"typing.Union", "Union"},
  };
  const std::string_view known = find_name(spellings, name);
  if (!known.empty()) return known;
  return is_plain_foreign_name(name) ? refused_part : unknown_part;
}

/// A hint as one release sees it.
class HintReading {
 public:
  HintReading(const Hint& hint, TorchVersion release) : hint_(&hint), release_(release) {
    if (hint.kind == Hint::Kind::Quoted && release >= quoted_hints) {
      hint_ = &hint.arguments[release >= modern_hints ? 0 : 1];
    } else {
      opens_strings_ = release >= modern_hints;
    }
  }

  /// The spelling without its brackets.
  [[nodiscard]] std::string_view head() const {
    const Hint::Kind kind = hint_->kind;
    if (kind == Hint::Kind::Named || kind == Hint::Kind::Subscript) {
      return spelling_of_name(hint_->name);
    }
    return kind == Hint::Kind::Unknown ? unknown_part : refused_part;
  }
  [[nodiscard]] bool is_subscript() const { return hint_->kind == Hint::Kind::Subscript; }
  [[nodiscard]] bool is_union() const {
    return is_subscript() && (head() == "Union" || head() == "Optional");
  }
  [[nodiscard]] bool is_tuple() const {
    return head() == "Tuple" || (head() == "tuple" && is_subscript());
  }
  [[nodiscard]] bool may_be_registered() const {
    return release_ >= opaque_hints && (hint_->kind == Hint::Kind::Opaque || head() == "Generator");
  }

  [[nodiscard]] std::vector<HintReading> arguments() const {
    // The classes of `typing` turn a string into a forward reference, which PyTorch leaves alone.
    const bool keeps_strings = !support::is_upper(head().front());
    std::vector<HintReading> readings;
    for (const Hint& argument : hint_->arguments) {
      const bool opens = opens_strings_ && keeps_strings && argument.kind == Hint::Kind::Quoted;
      HintReading& reading = readings.emplace_back(*this);
      reading.hint_ = opens ? &argument.arguments.front() : &argument;
      reading.opens_strings_ = opens_strings_ && !opens && !is_union();
    }
    return readings;
  }

  /// The members of a union, with nested unions flattened; otherwise the hint alone.
  [[nodiscard]] std::set<std::string> members() const {
    if (head() == number_spelling) return {"bool", "float", "int"};
    if (!is_union()) return {head() == "None" ? "NoneType" : spelling()};
    std::set<std::string> found;
    if (head() == "Optional") found.insert("NoneType");
    for (const HintReading& argument : arguments()) found.merge(argument.members());
    return found;
  }

  [[nodiscard]] std::string spelling() const {
    if (is_union()) return fmt::to_string(fmt::join(members(), "|"));
    if (!is_subscript() || head() == unknown_part) return std::string(head());
    std::vector<std::string> parts;
    for (const HintReading& argument : arguments()) parts.push_back(argument.spelling());
    return fmt::format("{}[{}]", head(), fmt::join(parts, ","));
  }

 private:
  const Hint* hint_;
  TorchVersion release_;
  bool opens_strings_ = false;
};

struct HintEntry {
  std::string type;
  TorchVersion since = first_inferring_release;
};

using HintTable = std::map<std::string, HintEntry, std::less<>>;

std::string or_none(std::string_view spelling) {
  return spelling < "NoneType" ? fmt::format("{}|NoneType", spelling)
                               : fmt::format("NoneType|{}", spelling);
}

HintTable make_parameter_hints() {
  HintTable table = {{"GroupName", {"str", opaque_hints}},
                     {or_none("GroupName"), {"str?", opaque_hints}}};
  const NameTable plain = {{"Tensor", "Tensor"},    {"int", "SymInt"},
                           {"float", "float"},      {"bool", "bool"},
                           {"str", "str"},          {number_spelling, "Scalar"},
                           {"dtype", "ScalarType"}, {"device", "Device"}};
  for (const auto& [spelling, type] : plain) {
    table[std::string(spelling)] = {std::string(type)};
    table[or_none(spelling)] = {fmt::format("{}?", type)};
  }
  for (const std::string_view list : {"List", "Sequence", "list", "abc.Sequence"}) {
    const TorchVersion since = support::is_upper(list[0]) ? first_inferring_release : modern_hints;
    const auto list_of = [&](std::string_view item) { return fmt::format("{}[{}]", list, item); };
    table[list_of("Tensor")] = {"Tensor[]", since};
    table[list_of(or_none("Tensor"))] = {"Tensor?[]", since};
    table[list_of(number_spelling)] = {"Scalar[]", since};
    for (const std::string_view item : {"int", "float", "bool"}) {
      table[list_of(item)] = {fmt::format("{}[]", plain.at(item)), since};
      table[or_none(list_of(item))] = {fmt::format("{}[]?", plain.at(item)), since};
    }
  }
  return table;
}

const HintTable& parameter_hints() {
  static const HintTable table = make_parameter_hints();
  return table;
}

const HintTable& result_hints() {
  static const HintTable table = {{"Tensor", {"Tensor"}},
                                  {"List[Tensor]", {"Tensor[]"}},
                                  {"list[Tensor]", {"Tensor[]", modern_hints}},
                                  {"int", {"SymInt"}},
                                  {"float", {"float"}},
                                  {"bool", {"bool"}},
                                  {std::string(number_spelling), {"Scalar"}}};
  return table;
}

HintVerdict look_up_hint(const HintReading& hint, const HintTable& table, TorchVersion release) {
  using enum HintVerdict::Kind;
  const std::string spelling = hint.spelling();
  if (const auto entry = table.find(spelling); entry != table.end()) {
    return {release >= entry->second.since ? Accepted : Refused, {entry->second.type}};
  }
  const auto has = [&](std::string_view part) { return spelling.find(part) != std::string::npos; };
  const bool is_open = has(unknown_part) && !has(refused_part) && !hint.is_tuple();
  return {is_open || hint.may_be_registered() ? Unknown : Refused};
}

std::string nearest_type_of(const HintReading& hint) {
  const auto entry = parameter_hints().find(hint.spelling());
  if (entry != parameter_hints().end()) return entry->second.type;
  if (hint.head() == "Generator" || hint.head() == "SymInt") return std::string(hint.head());
  if (!hint.is_subscript()) return "Any";
  std::vector<HintReading> parts = hint.arguments();
  std::erase_if(parts, [](const HintReading& part) { return part.head() == "None"; });
  const std::string inner = parts.size() == 1 ? nearest_type_of(parts.front()) : "Any";
  const bool is_list = hint.head().ends_with("ist") || hint.head().ends_with("Sequence");
  if (hint.is_union()) return inner.ends_with('?') || inner == "Any" ? inner : inner + '?';
  return is_list ? inner + "[]" : "Any";
}

}  // namespace

HintVerdict parameter_type(const Hint& hint, TorchVersion release) {
  return look_up_hint({hint, release}, parameter_hints(), release);
}

HintVerdict result_types(const Hint& hint, TorchVersion release) {
  using enum HintVerdict::Kind;
  const HintReading whole(hint, release);
  if (whole.head() == "None") return {Accepted, {}, true};

  if (!whole.is_tuple()) return look_up_hint(whole, result_hints(), release);
  HintVerdict all{Accepted, {}, true};
  for (const HintReading& element : whole.arguments()) {
    const HintVerdict one = look_up_hint(element, result_hints(), release);
    if (one.kind == Refused) return {Refused};
    if (one.kind == Unknown) all.kind = Unknown;
    all.types.insert(all.types.end(), one.types.begin(), one.types.end());
  }
  return all;
}

std::string nearest_type(const Hint& hint) { return nearest_type_of({hint, newest_torch}); }

std::optional<std::vector<std::string>> nearest_results(const Hint& hint) {
  const HintReading whole(hint, newest_torch);
  std::vector<std::string> types;
  if (whole.head() == "None") return types;
  for (const HintReading& one : whole.is_tuple() ? whole.arguments() : std::vector{whole}) {
    types.push_back(nearest_type_of(one));
    // The last element may be `...`.
    if (types.back() == "Any") return std::nullopt;
  }
  return types;
}

std::string_view names_for_quoted_hints(std::string_view name) {
  static const NameTable names = {{"List", "typing.List"},         {"Optional", "typing.Optional"},
                                  {"Sequence", "typing.Sequence"}, {"Tensor", "torch.Tensor"},
                                  {"Union", "typing.Union"},       {"device", "torch.device"},
                                  {"dtype", "torch.dtype"},        {"torch", "torch"},
                                  {"types", "torch.types"},        {"typing", "typing"}};
  return find_name(names, name);
}

std::optional<std::string_view> dtype_name(std::string_view name) {
  static const NameTable aliases = {
      {"bit", "uint1"},        {"bool", "bool"},       {"cdouble", "complex128"},
      {"cfloat", "complex64"}, {"chalf", "complex32"}, {"double", "float64"},
      {"float", "float32"},    {"half", "float16"},    {"int", "int32"},
      {"long", "int64"},       {"short", "int16"}};
  if (const std::string_view full = find_name(aliases, name); !full.empty()) return full;
  const std::size_t width = name.find_first_of("123456789");
  if (width == std::string_view::npos) return std::nullopt;
  for (const std::string_view family :
       {"bcomplex", "bfloat", "bits", "complex", "float", "int", "qint", "quint", "uint"}) {
    if (name.substr(0, width) == family) return name;
  }
  return std::nullopt;
}

}  // namespace schemacheck::torch
