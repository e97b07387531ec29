#include "grammar/build_schema.hpp"

#include <fmt/format.h>

#include "grammar/advice/draft.hpp"

namespace schemacheck::grammar {
namespace {

Diagnostic misplaced_ellipsis(Span ellipsis) {
  return advice::error(codes::argument_order, ellipsis, "`...` must be the last item of its list");
}

}  // namespace

void join_spaced_name(Builder& builder) {
  const std::string_view namespace_name = builder.schema().namespace_span.in(builder.text);
  const schema::TextRef name =
      builder.add_text(fmt::format("{}::{}", namespace_name, builder.token_text()));
  builder.schema().name = name;
}

void report_overload(Builder& builder) {
  const std::string_view overload = builder.token_text();
  const Span with_dot{builder.schema().name_span.end, builder.token().end};
  if (overload == "default") {
    builder.report(
        advice::error(codes::invalid_name, builder.token(), "an overload cannot be named `default`")
            .safe_fix("remove it: Python calls the unnamed overload `default`", with_dot, ""));
    return;
  }
  advice::Draft error = advice::error(codes::invalid_name, builder.token(),
                                      "the overload name {} starts with `__`, which is reserved",
                                      advice::quote(overload));
  const std::size_t underscores = overload.find_first_not_of('_');
  if (underscores != std::string_view::npos) {
    error.guess("keep one leading underscore", builder.token(), overload.substr(underscores - 1));
  }
  builder.report(std::move(error));
}

void check_required_after_default(Builder& builder) {
  if (builder.type_node(builder.type).kind == TypeKind::List) return;
  const Span earlier = builder.nodes.at<schema::ArgumentNode>(builder.defaulted).name;
  // One misplaced default is one mistake, however many required arguments follow it.
  builder.defaulted = 0;
  // After an error, what looks like the end of the argument may not be.
  const Token next = next_token(builder.text, builder.token().end);
  const bool is_whole = next.is_any(",)") || next.is(TokenKind::End) || next.is(TokenKind::Arrow);
  if (builder.has_bad_type() || builder.last_error > builder.name.begin || !is_whole) return;
  builder.report(
      advice::error(codes::argument_order, builder.name,
                    "the required argument {} follows an argument with a default",
                    advice::quote(builder.name.in(builder.text)))
          .note(fmt::format("{} has a default", advice::quote(earlier.in(builder.text))), earlier)
          .help("give it a default, move it up, or make it keyword-only with `*`"));
}

void check_ellipsis(Builder& builder, Group group) {
  const Token comma = next_token(builder.text, builder.ellipsis.end);
  if (comma.is(',') && !next_token(builder.text, comma.span.end).is_any(",)") &&
      builder.place != Place::LoneReturn) {
    builder.report(misplaced_ellipsis(builder.ellipsis));
    return;
  }
  for (std::uint32_t slot = group.mark; slot < builder.stack.size(); slot += sizeof(Ref)) {
    const auto& argument = builder.nodes.at<schema::ArgumentNode>(builder.stack.at<Ref>(slot));
    if (argument.value == 0) continue;
    const std::string name = advice::quote(argument.name.in(builder.text));
    builder.report(advice::error(codes::argument_order, builder.ellipsis,
                                 "`...` cannot be used together with defaults")
                       .note(fmt::format("{} has a default", name), argument.name));
    return;
  }
}

void report_repeated_ellipsis(Builder& builder) {
  builder.report(misplaced_ellipsis(builder.ellipsis));
}

}  // namespace schemacheck::grammar
