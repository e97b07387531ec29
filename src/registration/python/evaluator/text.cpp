#include "registration/python/evaluator/text.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace schemacheck::registration::python::evaluator {
namespace {

Value join_texts(Heap& heap, std::span<const Value> parts, Location where) {
  Text joined{MappedText(where.file)};
  for (const Value part : parts) {
    const Text text = text_of(part);
    if (!heap.budget.spend(1 + text.mapped.text().size() / bytes_per_step)) {
      return heap.unknown(where);
    }
    joined.mapped.append(text.mapped);
    joined.is_from_caller = joined.is_from_caller || is_from_caller(part);
    if (joined.inferred == nullptr) joined.inferred = text.inferred;
  }
  return heap.make(std::move(joined), where);
}

}  // namespace

std::optional<std::string_view> whole_text(Value value) {
  const auto* text = as<Text>(value);
  if (text == nullptr) return std::nullopt;
  const std::string& bytes = text->mapped.text();
  const auto is_gap = [](char byte) { return (byte & '\xFC') == all_gaps.front(); };
  return std::ranges::none_of(bytes, is_gap) ? std::optional<std::string_view>(bytes)
                                             : std::nullopt;
}

MappedText placed_text(std::string_view bytes, Location where) {
  MappedText text(where.file);
  if (bytes.size() == where.span.size()) {
    text.append_verbatim(bytes, where.span.begin, support::Quoting::ReadOnly);
  } else {
    text.append_decoded(bytes, where.span, support::Quoting::ReadOnly);
  }
  return text;
}

Text gap_text(Gap gap, Location where) {
  return {placed_text(std::string(1, static_cast<char>(gap)), where)};
}

std::string float_text(double value) {
  std::string text = fmt::to_string(value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

Text text_of(Value value) {
  const auto spelt = [&](std::string_view bytes) { return Text{placed_text(bytes, value->where)}; };
  if (const auto* text = as<Text>(value)) return *text;
  if (const auto* flag = as<bool>(value)) return spelt(*flag ? "True" : "False");
  if (const auto* integer = as<std::int64_t>(value)) return spelt(fmt::to_string(*integer));
  if (const auto* real = as<double>(value)) return spelt(float_text(*real));
  if (is<None>(value)) return spelt("None");
  const Unknown source = is<Unknown>(value) ? *as<Unknown>(value) : Unknown{};
  if (source.inferred != nullptr) {
    return {gap_text(Gap::Edited, value->where).mapped, source.inferred};
  }
  const bool is_from_build =
      source.is_from_build || (is<External>(value) && as<External>(value)->is_generated);
  return gap_text(is_from_build ? Gap::FromBuild : Gap::Unknown, value->where);
}

Value concatenate(Heap& heap, std::span<const Value> parts, Location where) {
  // Two unions may depend on one condition, and then not every pairing of their values occurs.
  if (std::ranges::count_if(parts, is<Union>) != 1) return join_texts(heap, parts, where);
  std::vector<Value> chosen(parts.begin(), parts.end());
  Value& open = *std::ranges::find_if(chosen, is<Union>);
  Value merged = nullptr;
  for (const Value alternative : heap.alternatives(open)) {
    open = shared(heap, alternative);
    merged = heap.merge(merged, join_texts(heap, chosen, where));
  }
  return merged;
}

Value shared(Heap& heap, Value value) {
  const auto* text = as<Text>(value);
  if (text == nullptr) return value;
  if (!heap.budget.spend(text->mapped.text().size() / bytes_per_step)) {
    return heap.unknown(value->where);
  }
  return heap.make(Text{text->mapped.read_only(), text->inferred, text->is_from_caller},
                   value->where);
}

}  // namespace schemacheck::registration::python::evaluator
