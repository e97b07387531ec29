#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/native/native.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

// Each check returns false once it has reported, as the later ones would repeat the mistake.
namespace schemacheck::detail::rules::native {
namespace {

// torchgen compares annotations as they are spelt.
std::string_view annotation_of(const Context& context, Argument slot) {
  const std::optional<Alias> alias = written_alias(slot);
  return alias ? context.text(alias->span()) : std::string_view{};
}

bool is_self(Argument argument) { return !argument.is_kwarg_only() && argument.name() == "self"; }

std::optional<Argument> find_self(const Context& context) {
  const auto found = std::find_if(context.arguments.begin(), context.arguments.end(), is_self);
  return found == context.arguments.end() ? std::nullopt : std::optional(*found);
}

// A written positional argument other than the first `self`.
bool is_side_write(Argument argument, const std::optional<Argument>& self) {
  return argument.is_write() && !argument.is_kwarg_only() &&
         !(self && self->span() == argument.span());
}

bool refuse(Context& context, RuleId rule, Span span, std::string_view need) {
  context.report(rule, span, fmt::format("torchgen needs {}", need));
  return false;
}

bool check_inplace(Context& context, const NameParts& name, const std::optional<Argument>& self) {
  if (!name.is_inplace) return true;
  const auto needs = [&](Span span, std::string_view what) {
    return refuse(context, "native-inplace", span,
                  fmt::format("the in-place operator {} to {}", support::quote(name.base), what));
  };
  if (!self) return needs(span_of(context, name.base), "have a positional argument `self`");
  if (!self->is_write()) return needs(self->type().span(), "mark `self` as written");
  const Range<Argument> returns = context.returns;
  if (!is_plain_tensor(*self)) {
    return returns.empty() ||
           needs(context.schema.returns_span(), "return `()`, as `self` is not a plain `Tensor`");
  }
  if (returns.size() == 1 &&
      annotation_of(context, returns.front()) == annotation_of(context, *self)) {
    return true;
  }
  return needs(context.schema.returns_span(),
               fmt::format("return only `self`, as {}", support::quote(self->type().spelling())));
}

bool check_out_arguments(Context& context) {
  const Range<Argument> returns = context.returns;
  std::size_t outs = 0;
  std::size_t returned_outs = 0;
  bool all_plain = true;
  for (const Argument argument : context.arguments) {
    if (argument.is_out()) {
      ++outs;
      if (!argument.name().starts_with("_scratch_")) ++returned_outs;
      all_plain &= is_plain_tensor(argument);
    } else if (outs > 0) {
      return refuse(
          context, "native-out", argument.name_span(),
          fmt::format("{} to come before the out arguments", support::quote(argument.name())));
    }
  }
  if (outs == 0) return true;
  if (returns.size() != (all_plain ? returned_outs : 0)) {
    return refuse(context, "native-out", context.schema.returns_span(),
                  all_plain ? fmt::format("one return for each out argument: {}, not {}",
                                          returned_outs, returns.size())
                            : "`-> ()` where an out argument is not a plain `Tensor`");
  }
  for (std::size_t i = 0; i < returns.size(); ++i) {
    const Argument out = context.arguments[context.arguments.size() - outs + i];
    if (annotation_of(context, returns[i]) == annotation_of(context, out)) continue;
    return refuse(context, "native-out", returns[i].type().span(),
                  fmt::format("this return to be {}, like out argument {}",
                              support::quote(out.type().spelling()), support::quote(out.name())));
  }
  return true;
}

bool check_side_writes(Context& context, const std::optional<Argument>& self) {
  NameIndex returned;
  for (const Argument slot : context.returns) returned.add({annotation_of(context, slot)});
  returned.sort();
  for (const Argument argument : context.arguments) {
    if (!is_side_write(argument, self)) continue;
    const bool is_early = self && argument.span().begin < self->span().begin;
    if (!is_early && !returned.contains(annotation_of(context, argument))) continue;
    return refuse(
        context, "native-mutation", alias_or_type_span(argument),
        fmt::format("written argument {} {}", support::quote(argument.name()),
                    is_early ? "to come after `self`"
                             : "not to be returned, unless it is `self` or an out argument"));
  }
  return true;
}

bool check_written_returns(Context& context) {
  NameIndex returnable;
  for (const Argument argument : context.arguments) {
    if (argument.is_out() || is_self(argument)) returnable.add({annotation_of(context, argument)});
  }
  returnable.sort();
  for (const Argument returned : context.returns) {
    if (returned.is_write() != context.returns.front().is_write()) {
      return refuse(context, "native-mutation", returned.type().span(),
                    "all returns to be written, or none");
    }
    if (returned.is_write() && !returnable.contains(annotation_of(context, returned))) {
      return refuse(context, "native-mutation", alias_or_type_span(returned),
                    "a written return to be annotated like `self` or an out argument");
    }
  }
  return true;
}

// The run of four keyword-only arguments that torchgen packs into a `TensorOptions`.
bool has_tensor_options(const Context& context) {
  using Option = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Option, 4> run{{{"dtype", "ScalarType"},
                                       {"layout", "Layout"},
                                       {"device", "Device"},
                                       {"pin_memory", "bool"}}};
  const auto is_option = [&](Argument argument, const Option& option) {
    if (!argument.is_kwarg_only() || argument.name() != option.first) return false;
    std::string_view type = context.text(written_type_span(context, argument));
    if (type.ends_with('?')) type.remove_suffix(1);
    return type == option.second;
  };
  const Range<Argument> arguments = context.arguments;
  // `std::search` wants iterators that give references, which a `Range` has not.
  const std::vector<Argument> all(arguments.begin(), arguments.end());
  return std::search(all.begin(), all.end(), run.begin(), run.end(), is_option) != all.end();
}

void check_functional(Context& context, const NameParts& name,
                      const std::optional<Argument>& self) {
  const auto writer =
      std::find_if(context.arguments.begin(), context.arguments.end(), [&](Argument argument) {
        return argument.is_write() &&
               (name.is_inplace || argument.is_out() || is_side_write(argument, self));
      });
  if (writer == context.arguments.end()) return;
  if (contains(name.overload, "functional")) {
    refuse(context, "native-mutation", alias_or_type_span(*writer),
           "an overload named `functional` to write nothing");
  } else if (has_tensor_options(context)) {
    refuse(context, "native-mutation", alias_or_type_span(*writer),
           "an operator with `dtype`, `layout`, `device` and `pin_memory` to write nothing");
  }
}

}  // namespace

void check_writes(Context& context, const NameParts& name) {
  const std::optional<Argument> self = find_self(context);
  if (check_inplace(context, name, self) && check_out_arguments(context) &&
      check_side_writes(context, self) && check_written_returns(context)) {
    check_functional(context, name, self);
  }
}

}  // namespace schemacheck::detail::rules::native
