#include "registration/python/unpacking.hpp"

#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

class UnpackingFinder {
 public:
  explicit UnpackingFinder(const Module& module) : module_(module) {}

  std::optional<Unpacking> find(Path path) && {
    const Syntax value = path.back();
    const Syntax outer = path[path.size() - 2];
    read_use(outer, value);
    if (is_any(outer, {Kind::Assign, Kind::Annotated}) && outer.back() == value &&
        outer.target().is(Kind::Name)) {
      follow_variable(path[path.size() - 3], outer);
    }
    return std::move(most_);
  }

 private:
  /// Follows the variable only through the simple statements right after its assignment, where no
  /// test can guard a use.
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
    if (most_ && !most_->is_open) return;
    if (outer.is(Kind::Subscript) && outer.value() == result) read_index(outer.index());
    if (outer.is(Kind::Assign) && outer.back() == result &&
        is_any(outer.target(), {Kind::Tuple, Kind::List})) {
      note(elements_of(module_, outer.target(), outer.target().children()));
    }
  }

  void read_index(Syntax index) {
    const bool is_negative = index.is(Kind::Unary) && index.op() == syntax::python::Op::Subtract;
    const std::optional<std::int64_t> number =
        syntax::python::integer_value(is_negative ? index.value() : index);
    if (!number) return;
    note({static_cast<std::size_t>(*number) + (is_negative ? 0 : 1), true, module_.locate(index),
          is_negative ? -*number : *number});
  }

  void note(Unpacking use) {
    if (!most_ || use.count >= most_->count + (use.is_open ? 1 : 0)) most_ = std::move(use);
  }

  const Module& module_;
  std::optional<Unpacking> most_;
  std::string_view name_;
};

}  // namespace

std::optional<Unpacking> unpacking_of(const Module& module, Path path) {
  return UnpackingFinder(module).find(path);
}

Unpacking elements_of(const Module& module, Syntax list, syntax::python::Nodes elements) {
  Unpacking found{.where = module.locate(list)};
  for (const Syntax element : elements) {
    found.is_open |= element.is(Kind::Starred);
    if (!element.is(Kind::Starred)) found.names.emplace_back(last_name(element));
  }
  found.count = found.names.size();
  if (found.is_open) found.names.clear();
  return found;
}

}  // namespace schemacheck::registration::python
