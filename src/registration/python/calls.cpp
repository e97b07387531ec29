#include "registration/python/calls.hpp"

#include <algorithm>

#include "semantic/python/guards.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using semantic::python::is_conditional;

using syntax::python::Op;

/// As a schema writes it; empty for anything but a literal.
std::string literal_type(Syntax node) {
  switch (node.kind()) {
    case Kind::None: return "NoneType";
    case Kind::True:
    case Kind::False: return "bool";
    case Kind::String: return "str";
    case Kind::Unary:
      return node.op() == Op::Subtract && node.value().is(Kind::Number) ? literal_type(node.value())
                                                                        : "";
    case Kind::Number: {
      constexpr const char* names[] = {"int", "float", "complex"};
      return names[static_cast<std::size_t>(syntax::python::number_kind(node))];
    }
    case Kind::List:
    case Kind::Tuple: {
      const std::string first = literal_type(node[0]);
      const bool is_plain = !first.empty() && first != "NoneType" &&
                            std::ranges::all_of(node.children(1), [&](Syntax other) {
                              return literal_type(other) == first;
                            });
      return is_plain && node.is(Kind::List) ? first + "[]" : "";
    }
    default: return "";
  }
}

/// Whether a condition before the end of `path`, in its function, could rule out a `None`.
bool follows_a_test(const Scope& scope, Path path, std::string_view name) {
  constexpr std::size_t farthest = 1 << 16;
  const Syntax body = scope.owner().body();
  const std::size_t distance = path.back().span().begin - body.span().begin;
  if (distance > farthest || is_conditional(path)) return true;
  bool is_tested = false;
  for_each_statement(body, [&](Syntax statement) {
    if (statement.span().end > path.back().span().begin) return;
    is_tested |= is_any(statement, {Kind::Return, Kind::Raise}) ||
                 (!statement.value().is(Kind::String) &&
                  statement.text().find(name) != std::string_view::npos);
  });
  return is_tested;
}

/// A variable of the calling function that can only be `None`, or that is by default.
void describe_variable(const Module& module, Path path, Syntax name, PassedArgument& argument) {
  const Scope& scope = module.scope_around(name);
  const auto assignments = scope.reaching(name.text(), name.span().begin);
  if (!scope.owner().is(Kind::Def) || assignments.size() != 1 || assignments.front()->is_remote)
    return;
  const Assignment& only = *assignments.front();
  if (only.form == Assignment::Form::Parameter) {
    argument.is_by_default =
        only.node.default_value().is(Kind::None) && !follows_a_test(scope, path, name.text());
  }
  const bool is_none = only.form == Assignment::Form::Value && only.node.is(Kind::None) &&
                       holds(only.block, name.span().begin) && !is_conditional(path);
  if (is_none || argument.is_by_default) argument.type = "NoneType";
}

void describe_arguments(const Module& module, Path path, OperatorUse& use) {
  bool is_after_spread = false;
  for (const Syntax written : path.back().arguments()) {
    is_after_spread |= written.is(Kind::Starred);
    use.has_spread |= is_any(written, {Kind::Starred, Kind::DoubleStarred});
    const bool is_keyword = written.is(Kind::Keyword);
    if (written.is(Kind::DoubleStarred) || (is_after_spread && !is_keyword)) continue;
    const Syntax value = is_keyword ? written.value() : written;
    PassedArgument argument{.where = module.locate(value), .type = literal_type(value)};
    if (is_keyword) {
      argument.keyword = written.name().text();
      argument.keyword_where = module.locate(written.name());
    }
    if (value.is(Kind::Name)) describe_variable(module, path, value, argument);
    if (value.is(Kind::Conditional) && !is_conditional(path)) {
      const Syntax side = value.value().is(Kind::None) ? value.value() : value.otherwise();
      if (side.is(Kind::None))
        argument = {module.locate(side), argument.keyword, argument.keyword_where, "NoneType"};
    }
    use.arguments.push_back(std::move(argument));
  }
}

/// Notes what the most demanding uses of a call's result ask of it.
class ResultFinder {
 public:
  ResultFinder(const Module& module, OperatorUse& use) : module_(module), use_(use) {}

  void find(Path path) {
    const Syntax call = path.back();
    const Syntax outer = path[path.size() - 2];
    read_use(outer, call);
    if (is_any(outer, {Kind::Assign, Kind::Annotated}) && outer.back() == call &&
        outer.target().is(Kind::Name)) {
      follow_variable(path[path.size() - 3], outer);
    }
  }

 private:
  /// Only through the simple statements right after the assignment, where no test can guard a use.
  void follow_variable(Syntax block, Syntax assignment) {
    constexpr std::size_t farthest = 64;
    const Scope& scope = module_.scope_around(assignment);
    name_ = assignment.target().text();
    const std::size_t position = assignment.id() - block[0].id();
    for (std::size_t next = position + 1; next <= position + farthest; ++next) {
      const Syntax statement = block[next];
      if (!is_any(statement,
                  {Kind::Expression, Kind::Assign, Kind::Annotated, Kind::Augmented, Kind::Return}))
        return;
      const auto sources = scope.reaching(name_, statement.span().begin);
      if (sources.size() != 1 || sources.front()->statement != assignment) return;
      read_variable_uses(statement);
    }
  }

  void read_variable_uses(Syntax outer) {
    if (is_any(outer, {Kind::Conditional, Kind::And, Kind::Or, Kind::Lambda, Kind::Comprehension}))
      return;
    for (const Syntax inner : outer.children())
      inner.is_name(name_) ? read_use(outer, inner) : read_variable_uses(inner);
  }

  void read_use(Syntax outer, Syntax result) {
    if (use_.results && !use_.takes_more_results) return;
    if (outer.is(Kind::Subscript) && outer.value() == result) read_index(outer.index());
    if (!outer.is(Kind::Assign) || outer.back() != result ||
        !is_any(outer.target(), {Kind::Tuple, Kind::List}))
      return;
    const auto stars = static_cast<std::size_t>(
        std::ranges::count(outer.target().children(), Kind::Starred, &Syntax::kind));
    note(outer.target().size() - stars, stars > 0, outer.target(), std::nullopt);
  }

  void read_index(Syntax index) {
    const bool is_negative = index.is(Kind::Unary) && index.op() == Op::Subtract;
    const std::optional<std::int64_t> number =
        syntax::python::integer_value(is_negative ? index.value() : index);
    if (number)
      note(static_cast<std::size_t>(*number) + (is_negative ? 0 : 1), true, index,
           is_negative ? -*number : *number);
  }

  void note(std::size_t count, bool takes_more, Syntax place, std::optional<std::int64_t> index) {
    if (use_.results && (takes_more ? *use_.results >= count : *use_.results > count)) return;
    use_.results = count;
    use_.takes_more_results = takes_more;
    use_.index = index;
    use_.results_where = module_.locate(place);
  }

  const Module& module_;
  OperatorUse& use_;
  std::string_view name_;
};

}  // namespace

void describe_call(const Module& module, Path path, OperatorUse& use) {
  describe_arguments(module, path, use);
  ResultFinder(module, use).find(path);
}

}  // namespace schemacheck::registration::python
