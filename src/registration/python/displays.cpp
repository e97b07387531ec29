#include "registration/python/displays.hpp"

#include <algorithm>
#include <string>

#include "semantic/python/guards.hpp"
#include "support/move_append.hpp"
#include "support/search.hpp"

namespace schemacheck::registration::python {
namespace {

class DisplayFinder {
 public:
  explicit DisplayFinder(const Module& module) : module_(module) {}

  std::vector<Syntax> find(Syntax node) {
    if (++steps_ > max_steps) return {};
    if (is_any(node, {Kind::Tuple, Kind::List, Kind::Dict})) return {node};
    if (node.is(Kind::Name)) return variable(node);
    if (!node.is(Kind::Call)) return {};
    const Syntax callee = node.callee();
    if (node.size() == 2 && (callee.is_name("tuple") || callee.is_name("list")))
      return find(node.argument(0));
    const Assignment* helper = callee.is(Kind::Name) ? only_assignment(callee) : own_method(callee);
    if (helper == nullptr || !helper->node.is(Kind::Def) || !helper->node.decorators().empty())
      return {};
    const std::vector<Syntax> values = returned_values(helper->node);
    return values.size() == 1 ? find(values.front()) : std::vector<Syntax>();
  }

 private:
  static constexpr unsigned max_steps = 64;

  [[nodiscard]] const Assignment* only_assignment(Syntax name) const {
    const Scope& scope = module_.scope_around(name);
    const Scope& home = scope.home_of(name.text());
    const auto reaching = home.reaching(name.text(), name.span().begin);
    if (&home == &scope) return reaching.size() == 1 ? reaching.front() : nullptr;
    const auto all = home.find(name.text());
    return all.size() == 1 ? all.data() : nullptr;
  }

  /// Finds the method that `self.name` means inside a method.
  [[nodiscard]] const Assignment* own_method(Syntax callee) const {
    const Scope& scope = module_.scope_around(callee);
    if (!callee.is(Kind::Attribute) || !scope.owner().is(Kind::Def) ||
        !scope.parent()->owner().is(Kind::Class) ||
        !callee.value().is_name(scope.owner().parameters()[0].name().text())) {
      return nullptr;
    }
    const auto all = scope.parent()->find(callee.name().text());
    return all.size() == 1 ? all.data() : nullptr;
  }

  std::vector<Syntax> variable(Syntax name) {
    const Assignment* const only = only_assignment(name);
    if (only == nullptr) return {};
    std::vector<Syntax> found;
    if (only->form == Assignment::Form::Value) found = find(only->node);
    if (only->statement.is(Kind::For) && only->statement.target() == only->node)
      found = visited(only->statement, name);
    const auto is_tuple = [](Syntax one) { return one.is(Kind::Tuple); };
    return std::ranges::all_of(found, is_tuple) || !may_change(name) ? found
                                                                     : std::vector<Syntax>();
  }

  std::vector<Syntax> visited(Syntax loop, Syntax use) {
    // A test in the loop may choose among its elements.
    const std::vector<Syntax> path = module_.tree().path_to(use.span().begin);
    if (semantic::python::is_conditional({std::ranges::find(path, loop), path.end()})) return {};
    std::vector<Syntax> found;
    for (const Syntax elements : find(loop.iterable())) {
      for (const Syntax element : elements.children()) support::move_append(found, find(element));
    }
    return found;
  }

  /// Whether a list or dict may be changed. Any method or subscript counts, since a wrong yes only
  /// silences a finding.
  [[nodiscard]] bool may_change(Syntax name) const {
    constexpr std::size_t longest_scope = 1 << 16;
    const std::string word(name.text());
    const std::string_view code = module_.scope_around(name).home_of(word).owner().text();
    return code.size() > longest_scope || support::contains(code, word + '.') ||
           support::contains(code, word + '[');
  }

  const Module& module_;
  unsigned steps_ = 0;
};

}  // namespace

std::vector<Syntax> displays_of(const Module& module, Syntax expression) {
  return DisplayFinder(module).find(expression);
}

}  // namespace schemacheck::registration::python
