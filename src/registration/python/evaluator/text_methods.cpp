// The methods of `str` with which names and schemas are commonly built.

#include <algorithm>

#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "support/ascii.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view python_spaces = " \t\n\r\f\v";

class TextMethods {
 public:
  TextMethods(Heap& heap, Value self, Location where)
      : heap_(heap), self_(*as<Text>(self)), text_(self_.mapped.text()), where_(where) {}

  Value call(std::string_view name, const Arguments& arguments) {
    if (name == "format") return format(arguments);
    if (name == "join") return join(heap_.force(arguments.at(0).value));
    if (text_.find_first_of(all_gaps) != nowhere) return nullptr;
    if (name == "lower" || name == "upper") return change_case(name == "upper");
    const Value first = heap_.force(arguments.at(0).value);
    if (name.ends_with("strip") && first == nullptr) return strip(name, python_spaces);
    const auto operand = whole_text(first);
    if (!operand || operand->empty()) return nullptr;
    if (name == "replace") return replace(*operand, arguments);
    if (name == "split" || name == "rsplit") return split(*operand, name == "rsplit", arguments);
    if (arguments.positional.size() > 1) return nullptr;
    if (name.ends_with("strip")) return strip(name, *operand);
    if (name == "partition") return partition(*operand);
    const std::size_t prefix = text_.starts_with(*operand) ? operand->size() : 0;
    const std::size_t suffix = text_.ends_with(*operand) ? operand->size() : 0;
    if (name == "startswith") return heap_.make(prefix > 0, where_);
    if (name == "endswith") return heap_.make(suffix > 0, where_);
    if (name == "removeprefix") return part(prefix, text_.size());
    return name == "removesuffix" ? part(0, text_.size() - suffix) : nullptr;
  }

  Value percent(Value operand) {
    const auto* items = as<Items>(operand);
    const std::vector<Value> values = items != nullptr ? items->values : std::vector{operand};
    std::size_t used = 0;
    return substitute("%", [&](std::size_t& at) {
      const std::size_t begin = at;
      at = std::min(text_.find_first_of("%sdifgrx", at + 1), text_.size() - 1) + 1;
      const std::string_view field = text_.substr(begin, at - begin);
      if (field == "%%") return part(begin, begin + 1);
      const Value value = used < values.size() ? values[used++] : nullptr;
      return is_one_of(field, {"%s", "%d", "%i"}) ? value : nullptr;
    });
  }

 private:
  Value part(std::size_t begin, std::size_t end) {
    const Span span{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    return heap_.make(Text{self_.mapped.part(span).read_only(), self_.inferred}, where_);
  }

  /// Replaces each field that starts with one of `marks` by `read(at)`, which moves past it.
  template <typename Read>
  Value substitute(std::string_view marks, const Read& read) {
    std::vector<Value> parts;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = text_.find_first_of(marks, done)) != nowhere; done = at) {
      if (!heap_.budget.spend(parts.size())) return heap_.unknown(where_);
      parts.push_back(part(done, at));
      const Value value = heap_.force(read(at));
      parts.push_back(value != nullptr ? shared(heap_, value) : heap_.unknown(where_));
    }
    parts.push_back(part(done, text_.size()));
    return concatenate(heap_, parts, where_);
  }

  Value format(const Arguments& arguments) {
    std::size_t used = 0;
    return substitute("{}", [&](std::size_t& at) {
      const std::size_t begin = at;
      if (is_one_of(text_.substr(at, 2), {"{{", "}}"})) return part(begin, (at += 2) - 1);
      at = std::min(text_.find('}', at), text_.size() - 1) + 1;
      const std::string_view field = text_.substr(begin + 1, at - begin - 2);
      if (field.empty()) return arguments.at(used++).value;
      const bool is_position = field.size() == 1 && support::is_digit(field[0]);
      return (is_position ? arguments.at(field[0] - '0') : arguments.named(field)).value;
    });
  }

  Value join(Value list) {
    const auto* items = as<Items>(list);
    if (items == nullptr) return nullptr;
    std::vector<Value> parts;
    for (const Value item : std::vector(items->values)) {
      if (!parts.empty()) parts.push_back(part(0, text_.size()));
      parts.push_back(shared(heap_, heap_.force(item)));
    }
    const bool is_ordered = items->is_exact && items->bracket != '{';
    return is_ordered ? concatenate(heap_, parts, where_) : heap_.derived(parts, where_);
  }

  Value change_case(bool to_upper) {
    std::string changed(text_);
    for (char& c : changed) {
      c = to_upper && support::is_lower(c) ? static_cast<char>(c - 'a' + 'A')
          : to_upper                       ? c
                                           : support::to_lower(c);
    }
    return heap_.make(Text{placed_text(changed, self_.mapped.location())}, where_);
  }

  Value strip(std::string_view name, std::string_view letters) {
    const std::size_t begin = name == "rstrip" ? 0 : text_.find_first_not_of(letters);
    const std::size_t end = name == "lstrip" ? text_.size() : text_.find_last_not_of(letters) + 1;
    return part(std::min(begin, end), end);
  }

  Value partition(std::string_view separator) {
    const std::size_t begin = std::min(text_.find(separator), text_.size());
    const std::size_t end = std::min(begin + separator.size(), text_.size());
    return heap_.make(Items{'(', {part(0, begin), part(begin, end), part(end, text_.size())}},
                      where_);
  }

  /// The parts between at most `limit` separators. Empty if the limit is not known.
  std::vector<Value> separate(std::string_view separator, Value limit, bool is_from_end) {
    const auto* count = as<std::int64_t>(heap_.force(limit));
    if (limit != nullptr && count == nullptr) return {};
    std::vector<std::size_t> places;
    for (std::size_t at = 0; (at = text_.find(separator, at)) != nowhere; at += separator.size()) {
      places.push_back(at);
    }
    if (count != nullptr && *count >= 0 && std::ssize(places) > *count) {
      places.erase(is_from_end ? places.begin() : places.begin() + *count,
                   is_from_end ? places.end() - *count : places.end());
    }
    if (!heap_.budget.spend(places.size() * (1 + text_.size() / bytes_per_step))) return {};
    std::vector<Value> parts;
    std::size_t done = 0;
    for (const std::size_t place : places) {
      parts.push_back(part(done, place));
      done = place + separator.size();
    }
    parts.push_back(part(done, text_.size()));
    return parts;
  }

  Value split(std::string_view separator, bool is_from_end, const Arguments& arguments) {
    std::vector<Value> parts = separate(separator, arguments.at(1, "maxsplit").value, is_from_end);
    return parts.empty() ? nullptr
                         : heap_.make(Items{'[', std::move(parts), true, heap_.depth}, where_);
  }

  Value replace(std::string_view old, const Arguments& arguments) {
    const Value replacement = shared(heap_, heap_.force(arguments.at(1).value));
    std::vector<Value> parts;
    for (const Value kept : separate(old, arguments.at(2, "count").value, false)) {
      if (!parts.empty()) parts.push_back(replacement);
      parts.push_back(kept);
    }
    return parts.empty() || replacement == nullptr ? nullptr : concatenate(heap_, parts, where_);
  }

  Heap& heap_;
  const Text& self_;
  std::string_view text_;
  Location where_;
};

}  // namespace

Value percent_format(Heap& heap, Value format, Value operand, Location where) {
  return TextMethods(heap, format, where).percent(operand);
}

Value call_text_method(Heap& heap, Value self, std::string_view name, const Arguments& arguments,
                       Location where) {
  if (!heap.budget.spend(as<Text>(self)->mapped.text().size() / bytes_per_step)) return nullptr;
  return TextMethods(heap, self, where).call(name, arguments);
}

}  // namespace schemacheck::registration::python::evaluator
