#include "schema/compatibility/torch_verdicts.hpp"

#include <algorithm>
#include <cstddef>

#include <schemacheck/compatibility.hpp>

#include "schema/nodes.hpp"

namespace schemacheck {
namespace schema::compatibility {
namespace {

bool same_shape(const Schema& before, const Schema& after) {
  return before.is_vararg() == after.is_vararg() && before.is_varret() == after.is_varret() &&
         before.returns().size() == after.returns().size();
}

/// What both directions ask of two arguments, apart from their types.
bool keeps_terms(Argument before, Argument after) {
  return before.name() == after.name() && before.list_size() == after.list_size() &&
         before.alias() == after.alias() && (before.is_kwarg_only() || !after.is_kwarg_only()) &&
         (!before.default_value() || before.default_value() == after.default_value());
}

bool matches_backward(Argument before, Argument after) {
  return keeps_terms(before, after) && before.type().is_subtype_of(after.type());
}

bool matches_forward(Argument before, Argument after) {
  return keeps_terms(before, after) && after.type().is_subtype_of(before.type()) &&
         (before.default_value() || !after.default_value());
}

/// Everything from the first out argument on counts as the out group.
std::size_t out_group_start(const Schema& schema) {
  const Range<Argument> arguments = schema.arguments();
  if (!schema.is_mutable()) return arguments.size();
  return std::ranges::find_if(arguments, &Argument::is_out) - arguments.begin();
}

/// Whether equal text means equal parts. Comparing text reads a fraction of the memory.
bool texts_decide(const Schema& before, const Schema& after) {
  return !detail::Access::root(before).has_opaque_type &&
         !detail::Access::root(after).has_opaque_type;
}

bool is_untouched(const Schema& before, const Schema& after) {
  return before.text() == after.text() && texts_decide(before, after);
}

/// A bare `!` is numbered after those of the arguments, so its text does not settle it.
bool has_untouched_returns(const Schema& before, const Schema& after) {
  const std::string_view returns = before.returns_span().in(before.text());
  return returns == after.returns_span().in(after.text()) && texts_decide(before, after) &&
         returns.find('!') == std::string_view::npos;
}

/// `count` if the texts are the same up to the end of that many arguments, and otherwise 0.
std::size_t untouched_arguments(const Schema& before, const Schema& after, std::size_t count) {
  if (count == 0 || !texts_decide(before, after)) return 0;
  const auto start_of = [&](const Schema& schema) {
    return schema.text().substr(0, schema.arguments()[count - 1].span().end);
  };
  return start_of(before) == start_of(after) ? count : 0;
}

}  // namespace

bool torch_backward(const Schema& before, const Schema& after) {
  if (is_untouched(before, after)) return true;
  const Range<Argument> olds = before.arguments();
  const Range<Argument> news = after.arguments();
  if (!same_shape(before, after) || news.size() < olds.size()) return false;
  // A return flows the other way, so the new one stands where the old one was expected.
  if (!has_untouched_returns(before, after) &&
      !std::equal(after.returns().begin(), after.returns().end(), before.returns().begin(),
                  matches_backward)) {
    return false;
  }
  const std::size_t old_out = out_group_start(before);
  const std::size_t new_out = out_group_start(after);
  for (std::size_t i = old_out; i < new_out; ++i) {
    if (!news[i].default_value()) return false;
  }
  const std::size_t first = untouched_arguments(before, after, std::min(old_out, new_out));
  for (std::size_t i = first; i < olds.size(); ++i) {
    const std::size_t partner = i < old_out ? i : i - old_out + new_out;
    if (partner >= news.size() || !matches_backward(olds[i], news[partner])) return false;
  }
  return true;
}

bool torch_forward(const Schema& before, const Schema& after) {
  if (is_untouched(before, after)) return true;
  const Range<Argument> olds = before.arguments();
  const Range<Argument> news = after.arguments();
  const std::size_t old_out = out_group_start(before);
  const std::size_t new_out = out_group_start(after);
  if (!same_shape(before, after) || olds.size() - old_out != news.size() - new_out) return false;
  const std::size_t first = untouched_arguments(before, after, std::min(old_out, new_out));
  for (std::size_t i = first; i < news.size(); ++i) {
    if (i >= old_out && i < new_out) {
      const auto value = news[i].default_value();
      if (!value || value->kind() == ValueKind::List) return false;
    } else if (!matches_forward(olds[i < new_out ? i : i - new_out + old_out], news[i])) {
      return false;
    }
  }
  return true;
}

bool same_name(const Schema& before, const Schema& after) {
  return before.name() == after.name() && before.overload() == after.overload();
}

}  // namespace schema::compatibility

bool is_backward_compatible(const Schema& old_schema, const Schema& new_schema) noexcept {
  using namespace schema::compatibility;
  return same_name(old_schema, new_schema) && torch_backward(old_schema, new_schema);
}

bool is_forward_compatible(const Schema& old_schema, const Schema& new_schema) noexcept {
  using namespace schema::compatibility;
  return same_name(old_schema, new_schema) && torch_forward(old_schema, new_schema);
}

}  // namespace schemacheck
