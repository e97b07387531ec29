#include <fmt/format.h>

#include "schema/compatibility/changes.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"

namespace schemacheck::schema::compatibility {
namespace {

/// A return that only one version has.
Change lone_return(const Versions& versions, std::size_t index, bool is_added) {
  const Alignment& list = versions.returns;
  const Argument item = is_added ? list.news[index] : list.olds[index];
  return {.code = is_added ? "return-added" : "return-removed",
          .breaking = true,
          .breaks_forward = true,
          .old_span = is_added ? versions.before.returns_span() : item.span(),
          .new_span = is_added ? item.span() : versions.after.returns_span(),
          .message = fmt::format("{} was {}: it returns {}, where it returned {}",
                                 describe(versions, Role::Return, item, index),
                                 is_added ? "added" : "removed",
                                 support::counted(list.news.size(), "value"), list.olds.size()),
          .advice =
              "callers that unpack or index the results fail or take the wrong one; keep the "
              "returns, and define the new form under another name"};
}

void compare_return_types(Versions& versions, Argument before, Argument after, std::size_t index) {
  const std::string old_text = type_text(before);
  const std::string new_text = type_text(after);
  if (old_text == new_text) return;
  const bool breaking = !fits(after, before);
  const bool breaks_forward = !fits(before, after);
  versions.changes.push_back(
      {.code = "return-retyped",
       .breaking = breaking,
       .breaks_forward = breaks_forward,
       .old_span = type_span(before, versions.before.text()),
       .new_span = type_span(after, versions.after.text()),
       .message = fmt::format("{} changed type from {} to {}",
                              describe(versions, Role::Return, after, index),
                              support::quote(old_text), support::quote(new_text)),
       .advice = breaking ? "callers get values that they do not expect; keep the type, and define "
                            "the new form under another name"
                 : breaks_forward
                     ? "existing callers work, but the old version returns values "
                       "that new callers do not expect; go on handling them"
                     : "both types hold the same values, so callers are not affected"});
}

void compare_return_names(Versions& versions, Argument before, Argument after, std::size_t index) {
  if (before.name() == after.name()) return;
  // Only the members of a tuple can be read by name.
  const bool breaking = !before.name().empty() && versions.returns.olds.size() > 1;
  const bool breaks_forward = !after.name().empty() && versions.returns.news.size() > 1;
  const std::string subject = describe(versions, Role::Return, before, index);
  versions.changes.push_back(
      {.code = "return-renamed",
       .breaking = breaking,
       .breaks_forward = breaks_forward,
       .old_span = before.name().empty() ? before.span() : before.name_span(),
       .new_span = after.name().empty() ? after.span() : after.name_span(),
       .message = after.name().empty()
                      ? fmt::format("{} lost its name", subject)
                      : fmt::format("{} is now named {}", subject, support::quote(after.name())),
       .advice = breaking ? "TorchScript callers that read the result by name fail; keep the name"
                 : breaks_forward ? "existing callers work, but the old version has no result of "
                                    "that name; go on reading it by position"
                                  : "a single result is never read by name, so callers are not "
                                    "affected"});
}

Change moved_return(const Versions& versions, Argument before, Argument after, std::size_t index) {
  return {
      .code = "return-moved",
      .breaking = true,
      .breaks_forward = true,
      .old_span = before.span(),
      .new_span = after.span(),
      .message = fmt::format("{} changed order with its neighbours",
                             describe(versions, Role::Return, after, index)),
      .advice = "callers that unpack the results silently take the wrong one; restore the order"};
}

}  // namespace

void find_return_changes(Versions& versions) {
  const Alignment& list = versions.returns;
  for (std::size_t i = 0; i < list.olds.size(); ++i) {
    if (!list.to_new[i]) versions.changes.push_back(lone_return(versions, i, false));
  }
  for (std::size_t i = 0; i < list.news.size(); ++i) {
    const auto partner = list.to_old[i];
    if (!partner) {
      versions.changes.push_back(lone_return(versions, i, true));
      continue;
    }
    const Argument before = list.olds[*partner];
    const Argument after = list.news[i];
    if (list.moved[i]) versions.changes.push_back(moved_return(versions, before, after, i));
    compare_return_types(versions, before, after, i);
    compare_return_names(versions, before, after, *partner);
  }
}

}  // namespace schemacheck::schema::compatibility
