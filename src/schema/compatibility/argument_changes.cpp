#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "schema/compatibility/changes.hpp"
#include "support/quote.hpp"

namespace schemacheck::schema::compatibility {
namespace {

using support::quote;

/// Where an argument that `schema` lacks would stand: after `partner`, which is the counterpart of
/// the nearest earlier argument, or else at the start of the list.
Span place_after(std::optional<std::size_t> partner, const Schema& schema) {
  const std::uint32_t at =
      partner ? schema.arguments()[*partner].span().end : schema.arguments_span().begin + 1;
  return {at, at};
}

/// One past the last argument of `own` that is positional in both versions. Adding or removing a
/// positional argument before that point shifts another.
std::size_t shared_positional_end(Range<Argument> own, Range<Argument> others,
                                  const std::vector<std::optional<std::size_t>>& partners) {
  for (std::size_t end = own.size(); end > 0; --end) {
    const auto partner = partners[end - 1];
    if (partner && !own[end - 1].is_kwarg_only() && !others[*partner].is_kwarg_only()) return end;
  }
  return 0;
}

/// One past the last new argument that the old version has too, out arguments aside.
std::size_t kept_inputs_end(const Alignment& list) {
  std::size_t end = list.news.size();
  while (end > 0 && (!list.to_old[end - 1] || list.news[end - 1].is_out())) --end;
  return end;
}

class ArgumentChanges {
 public:
  explicit ArgumentChanges(Versions& versions)
      : versions_(versions),
        list_(versions.arguments),
        old_shared_end_(shared_positional_end(list_.olds, list_.news, list_.to_new)),
        new_shared_end_(shared_positional_end(list_.news, list_.olds, list_.to_old)),
        new_inputs_end_(kept_inputs_end(list_)) {}

  void run() {
    std::optional<std::size_t> partner;
    for (std::size_t i = 0; i < list_.olds.size(); ++i) {
      if (list_.to_new[i]) {
        partner = list_.to_new[i];
      } else {
        removed(i, place_after(partner, versions_.after));
      }
    }
    partner.reset();
    std::size_t next_kept = 0;
    for (std::size_t i = 0; i < list_.news.size(); ++i) {
      while (next_kept < list_.news.size() && (next_kept < i || !list_.to_old[next_kept]))
        ++next_kept;
      if (const auto old_index = list_.to_old[i]) {
        partner = old_index;
        kept(*old_index, i);
      } else {
        added(i, next_kept, place_after(partner, versions_.before));
      }
    }
  }

 private:
  void add(Change change) { versions_.changes.push_back(std::move(change)); }

  std::string subject(Argument argument) const {
    return describe(versions_, Role::Argument, argument, 0);
  }

  void removed(std::size_t index, Span place) {
    const Argument argument = list_.olds[index];
    add({.code = "argument-removed",
         .breaking = true,
         .breaks_forward = !argument.default_value() || index < old_shared_end_,
         .old_span = argument.span(),
         .new_span = place,
         .message = fmt::format("{} was removed", subject(argument)),
         .advice = index < old_shared_end_
                       ? "callers that pass it fail, and later positional values land one place "
                         "off; keep it and ignore it, or add an overload without it"
                       : "callers that pass it fail; keep it and ignore it, or add an overload "
                         "without it"});
  }

  void added(std::size_t index, std::size_t next_kept, Span place) {
    const Argument argument = list_.news[index];
    const auto value = argument.default_value();
    Change change{.code = "argument-added",
                  .breaking = !value || index < new_shared_end_,
                  .breaks_forward = true,
                  .old_span = place,
                  .new_span = argument.span(),
                  .message = fmt::format("{} {} was added", value ? "optional" : "required",
                                         subject(argument))};
    if (index < new_shared_end_) {
      change.message += fmt::format(" before {}", quote(list_.news[next_kept].name()));
      change.advice =
          "callers that pass later arguments by position now fill this one; put it last, with a "
          "default";
    } else if (!value) {
      change.advice = "no existing caller passes it; give it a default, or add an overload";
    } else if (value->kind() == ValueKind::List || argument.is_out()) {
      change.advice =
          "existing callers work, but PyTorch does not promise to leave a list default or an out "
          "argument out of a saved program; add an overload if the old version must run those";
    } else if (index < new_inputs_end_) {
      change.advice =
          "existing callers work, but TorchScript saves it with any later argument, and the old "
          "version refuses it; put it last";
    } else {
      change.breaks_forward = false;
      change.advice = "existing callers get the default";
    }
    add(std::move(change));
  }

  void kept(std::size_t old_index, std::size_t new_index) {
    const Argument before = list_.olds[old_index];
    const Argument after = list_.news[new_index];
    if (before.name() != after.name()) renamed(before, after);
    if (list_.moved[new_index]) moved(old_index, new_index);
    if (before.is_kwarg_only() != after.is_kwarg_only()) crossed_star(before, after, new_index);
    const bool type_breaks = retyped(before, after);
    const auto old_value = before.default_value();
    const auto new_value = after.default_value();
    if (old_value == new_value) return;
    // `int x=1` to `float x=1` changes the default only by way of the type.
    if (type_breaks && old_value && new_value && old_value->spelling() == new_value->spelling()) {
      return;
    }
    default_differs(before, after);
  }

  void renamed(Argument before, Argument after) {
    add({.code = "argument-renamed",
         .breaking = true,
         .breaks_forward = true,
         .old_span = before.name_span(),
         .new_span = after.name_span(),
         .message = fmt::format("{} was renamed to {}", subject(before), quote(after.name())),
         .advice = "callers that pass it by keyword fail, exported programs among them; keep the "
                   "old name"});
  }

  void moved(std::size_t old_index, std::size_t new_index) {
    const Argument after = list_.news[new_index];
    const bool positional = !after.is_kwarg_only();
    add({.code = "argument-moved",
         .breaking = positional,
         .breaks_forward = positional,
         .old_span = list_.olds[old_index].span(),
         .new_span = after.span(),
         .message = old_index == new_index
                        ? fmt::format("{} changed order with its neighbours", subject(after))
                        : fmt::format("{} moved from position {} to {}", subject(after),
                                      old_index + 1, new_index + 1),
         .advice = positional ? "callers that pass by position fill the wrong arguments; restore "
                                "the order"
                              : "callers name keyword-only arguments, so they are not affected"});
  }

  void crossed_star(Argument before, Argument after, std::size_t new_index) {
    Change change{.old_span = before.span(), .new_span = after.span()};
    if (after.is_kwarg_only()) {
      change.code = "argument-made-keyword-only";
      change.breaking = true;
      change.message = fmt::format("{} became keyword-only", subject(after));
      change.advice = "callers that pass it by position fail; move the `*` after it";
    } else {
      change.code = "argument-made-positional";
      change.breaking = new_index < new_shared_end_;
      change.breaks_forward = true;
      change.message = fmt::format("{} is no longer keyword-only", subject(after));
      change.advice = change.breaking
                          ? "callers that pass later arguments by position now fill this one; put "
                            "it after them"
                          : "existing callers work, but the old version refuses it by position; "
                            "go on passing it by keyword";
    }
    add(std::move(change));
  }

  /// Reports a change of type, and says whether it breaks existing callers.
  bool retyped(Argument before, Argument after) {
    const std::string old_text = type_text(before);
    const std::string new_text = type_text(after);
    if (old_text == new_text) return false;
    // A size is not enforced; it only says how often a single value is repeated.
    const bool resized = before.list_size() != after.list_size();
    const bool refuses_old = !fits(before, after);
    Change change{.code = "argument-retyped",
                  .breaking = refuses_old || (resized && before.list_size()),
                  .breaks_forward = !fits(after, before) || (resized && after.list_size()),
                  .old_span = type_span(before, versions_.before.text()),
                  .new_span = type_span(after, versions_.after.text()),
                  .message = fmt::format("{} changed type from {} to {}", subject(after),
                                         quote(old_text), quote(new_text))};
    if (refuses_old) {
      change.advice = fmt::format(
          "callers that pass {} can fail; keep the type, and add an overload for the new one",
          quote(old_text));
    } else if (change.breaking) {
      change.advice =
          "callers that pass one value to be repeated fail or get another length; keep the size";
    } else if (change.breaks_forward) {
      change.advice =
          "existing callers work, but the old version refuses the newly allowed values; add an "
          "overload if it must run new programs";
    } else {
      change.advice = "both types take the same values, so callers are not affected";
    }
    const bool breaking = change.breaking;
    add(std::move(change));
    return breaking;
  }

  void default_differs(Argument before, Argument after) {
    const auto old_value = before.default_value();
    const auto new_value = after.default_value();
    Change change{.breaking = old_value.has_value(),
                  .breaks_forward = new_value.has_value(),
                  .old_span = old_value ? old_value->span() : before.name_span(),
                  .new_span = new_value ? new_value->span() : after.name_span()};
    const std::string old_text = old_value ? quote(old_value->spelling()) : "";
    const std::string new_text = new_value ? quote(new_value->spelling()) : "";
    if (!new_value) {
      change.code = "default-removed";
      change.message = fmt::format("{} lost its default {}", subject(after), old_text);
      change.advice = "callers that leave it out fail; keep the default";
    } else if (!old_value) {
      change.code = "default-added";
      change.message = fmt::format("{} gained the default {}", subject(after), new_text);
      change.advice =
          "existing callers work, but the old version refuses a call that leaves it out; go on "
          "passing it";
    } else {
      change.code = "default-changed";
      change.message =
          old_text == new_text
              ? fmt::format("the default of {} is now read as another value", subject(after))
              : fmt::format("the default of {} changed from {} to {}", subject(after), old_text,
                            new_text);
      change.advice =
          "callers that leave it out silently get another value; keep the default, and pass the "
          "new value where it is wanted";
    }
    add(std::move(change));
  }

  Versions& versions_;
  const Alignment& list_;
  std::size_t old_shared_end_;
  std::size_t new_shared_end_;
  std::size_t new_inputs_end_;
};

}  // namespace

void find_argument_changes(Versions& versions) { ArgumentChanges(versions).run(); }

}  // namespace schemacheck::schema::compatibility
