#include "registration/python/returned.hpp"

#include <algorithm>

#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using Shape = Returned::Kind;
using syntax::python::Op;

constexpr std::string_view tensor_functions =
    " empty empty_like empty_strided empty_permuted zeros zeros_like ones ones_like full full_like "
    "rand"
    " rand_like randn randn_like randint arange tensor as_tensor scalar_tensor cat stack matmul mm "
    "bmm ";
constexpr std::string_view tensor_methods =
    " new_empty new_empty_strided new_zeros new_ones new_full new_tensor contiguous view_as type_as"
    " expand_as unsqueeze permute bfloat16 ";
/// Other objects have such methods too.
constexpr std::string_view methods_that_keep_a_tensor =
    " clone detach to view reshape squeeze transpose t expand flatten float half sum mean neg mul ";

bool is_sequence(const Returned& value) {
  return value.kind == Shape::Tuple || value.kind == Shape::List;
}

bool yields(Syntax node) {
  return node.is(Kind::Yield) ||
         (!is_any(node, {Kind::Def, Kind::Lambda}) && std::ranges::any_of(node.children(), yields));
}

bool always_fails(Syntax statement) {
  return statement.is(Kind::Raise) ||
         (statement.is(Kind::Assert) &&
          (statement[0].is(Kind::False) || statement[0].text() == "0"));
}

/// Whether running a block plainly comes to its end.
bool falls_through(Syntax block) {
  if (std::ranges::any_of(block.children(), always_fails)) return false;
  const Syntax last = block.back();
  if (last.is(Kind::With)) return falls_through(last.back());
  if (last.is(Kind::If)) {
    return last.back()[0] ||
           std::ranges::any_of(last.children(), [](Syntax arm) { return falls_through(arm[1]); });
  }
  return !is_any(last, {Kind::Return, Kind::Try, Kind::While, Kind::Match});
}

std::vector<Returned> returned_by(const Modules& modules, const Module& module, Syntax function,
                                  unsigned depth);

/// Tells what expressions plainly give.
class ShapeFinder {
 public:
  ShapeFinder(const Modules& modules, const Module& module, Syntax function, unsigned depth)
      : modules_(modules), module_(module), function_(function), depth_(depth) {}

  void add(Syntax value, std::vector<Returned>& found) {
    if (value.is(Kind::Conditional)) {
      add(value[0], found);
      return add(value[2], found);
    }
    steps_ = 0;
    found.push_back(shape_of(value));
    found.back().where = module_.locate(value);
  }

 private:
  static constexpr unsigned max_steps = 500;
  static constexpr std::size_t max_length = 1000;
  static constexpr unsigned max_helpers = 4;

  Returned shape_of(Syntax node) {
    if (++steps_ > max_steps) return {};
    switch (node.kind()) {
      case Kind::None: return {Shape::None};
      case Kind::Number:
      case Kind::True:
      case Kind::False:
      case Kind::String: return {Shape::Scalar};
      case Kind::Tuple: return display(Shape::Tuple, node);
      case Kind::List: return display(Shape::List, node);
      case Kind::Comprehension: return {node.op() == Op::List ? Shape::List : Shape::Unknown};
      case Kind::Name: return variable(node);
      case Kind::Call: return call(node);
      case Kind::Binary: return binary(node);
      case Kind::Unary: return node.op() == Op::Not ? Returned{Shape::Scalar} : shape_of(node[0]);
      case Kind::Conditional: return either(shape_of(node[0]), shape_of(node[2]));
      default: return {};
    }
  }

  static Returned either(Returned left, const Returned& right) {
    if (left.kind != right.kind) return {};
    if (left.like_parameter == right.like_parameter && left.like_parameter) return left;
    if (!left.elements || !right.elements || left.elements->size() != right.elements->size())
      return {left.kind};
    for (std::size_t index = 0; index < left.elements->size(); ++index) {
      if ((*left.elements)[index] != (*right.elements)[index])
        (*left.elements)[index] = Shape::Unknown;
    }
    return left;
  }

  Returned display(Shape kind, Syntax node) {
    std::vector<Shape> elements;
    for (const Syntax element : node.children()) {
      if (!element.is(Kind::Starred)) {
        elements.push_back(shape_of(element).kind);
        continue;
      }
      const Returned more = shape_of(element[0]);
      if (!more.elements || elements.size() > max_length) return {kind};
      elements.insert(elements.end(), more.elements->begin(), more.elements->end());
    }
    return {.kind = kind, .elements = std::move(elements)};
  }

  Returned variable(Syntax name) {
    const Scope& scope = module_.scope_around(name);
    const auto assignments = scope.reaching(name.text(), name.span().begin);
    if (assignments.size() > max_reaching) return {};
    std::optional<Returned> all;
    for (const Assignment* assignment : assignments) {
      const Returned one = assignment->form == Assignment::Form::Value ? shape_of(assignment->node)
                           : assignment->form == Assignment::Form::Parameter
                               ? parameter(assignment->node)
                               : Returned();
      all = all ? either(*all, one) : one;
    }
    // A list may have been changed since.
    if (all && all->kind == Shape::List) all->elements.reset();
    return all.value_or(Returned());
  }

  Returned parameter(Syntax node) {
    if (node.passing() >= syntax::python::Passing::Rest) return {};
    const bool is_gradient = function_.is(Kind::Def) && function_[0].text() == "backward" &&
                             is_staticmethod(function_) && parameters_of(function_)[0] != node;
    const bool is_tensor = node[1]
                               ? !node[2].is(Kind::None) &&
                                     modules_.symbol(module_, node[1]).is_external("torch.Tensor")
                               : is_gradient;
    if (is_tensor) return {Shape::Tensor};
    const auto all = parameters_of(function_).children();
    const auto position =
        static_cast<std::size_t>(std::ranges::distance(all.begin(), std::ranges::find(all, node)));
    return position < parameters_of(function_).size() ? Returned{.like_parameter = position}
                                                      : Returned();
  }

  static Returned if_tensor(const Returned& value) {
    return value.kind == Shape::Tensor || value.like_parameter ? value : Returned();
  }

  /// What a plain function of the project gives on every path. Its own calls are not followed.
  Returned helper(Syntax callee) {
    if (depth_ > 0 || ++helpers_ > max_helpers) return {};
    const Symbol symbol = modules_.symbol(module_, callee);
    if (symbol.is != Symbol::Is::Function || !symbol.dotted.empty() ||
        !decorators_of(symbol.node).empty()) {
      return {};
    }
    std::optional<Returned> all;
    for (const Returned& one : returned_by(modules_, *symbol.module, symbol.node, depth_ + 1)) {
      all = all ? either(*all, one) : one;
    }
    // One that gives `None` may be a stub that something replaces.
    if (!all || all->kind == Shape::None) return {};
    return {.kind = all->kind, .elements = std::move(all->elements)};
  }

  Returned call(Syntax node) {
    const Syntax callee = node[0];
    const std::string_view name = last_name(callee);
    if (callee.is_name("tuple") || callee.is_name("list")) {
      return {.kind = name == "list" ? Shape::List : Shape::Tuple,
              .elements = shape_of(node[1]).elements};
    }
    const bool is_method = callee.is(Kind::Attribute);
    const bool is_tensor =
        (is_listed(name, tensor_functions) &&
         modules_.symbol(module_, callee).is_external("torch." + std::string(name))) ||
        (is_method && is_listed(name, tensor_methods));
    if (is_tensor) return {Shape::Tensor};
    if (!is_method) return helper(callee);
    return is_listed(name, methods_that_keep_a_tensor) ? if_tensor(shape_of(callee[0]))
                                                       : Returned();
  }

  Returned binary(Syntax node) {
    Returned left = shape_of(node[0]);
    Returned right = shape_of(node[1]);
    if (!is_sequence(left) && !is_sequence(right)) {
      if (left.kind == Shape::Tensor || right.kind == Shape::Tensor) return {Shape::Tensor};
      if (left.like_parameter) return left;
      return {left.kind == Shape::Scalar && right.kind == Shape::Scalar ? Shape::Scalar
                                                                        : Shape::Unknown};
    }
    Returned whole{is_sequence(left) ? left.kind : right.kind};
    if (node.op() == Op::Add && left.elements && right.elements &&
        left.elements->size() <= max_length) {
      whole.elements = std::move(left.elements);
      whole.elements->insert(whole.elements->end(), right.elements->begin(), right.elements->end());
    }
    if (node.op() != Op::Multiply) return whole;
    const auto& part = left.elements ? left.elements : right.elements;
    const auto times = syntax::python::integer_value(node[left.elements ? 1 : 0]);
    if (!part || !times || static_cast<std::size_t>(*times) > max_length / (part->size() + 1))
      return whole;
    whole.elements.emplace();
    for (auto count = *times; count > 0; --count)
      whole.elements->insert(whole.elements->end(), part->begin(), part->end());
    return whole;
  }

  const Modules& modules_;
  const Module& module_;
  Syntax function_;
  unsigned depth_;
  unsigned steps_ = 0;
  unsigned helpers_ = 0;
};

std::vector<Returned> returned_by(const Modules& modules, const Module& module, Syntax function,
                                  unsigned depth) {
  std::vector<Returned> found;
  const Syntax body = body_of(function);
  if (yields(body) || function.op() == Op::Async) return found;
  ShapeFinder finder(modules, module, function, depth);
  if (function.is(Kind::Lambda)) {
    finder.add(body, found);
    return found;
  }
  std::uint32_t unreached_until = 0;
  for_each_statement(body, [&](Syntax statement) {
    if (statement.span().begin < unreached_until) return;
    if (always_fails(statement)) {
      const std::vector<Syntax> path = module.tree().path_to(statement.span().begin);
      unreached_until = (std::ranges::find(path, statement) - 1)->span().end;
    }
    if (statement.is(Kind::Error)) found.push_back({Shape::Unknown, module.locate(statement)});
    if (!statement.is(Kind::Return)) return;
    statement[0] ? finder.add(statement[0], found)
                 : found.push_back({Shape::None, module.locate(statement)});
  });
  // After other returns, the end is more often out of reach than forgotten.
  if (found.empty() && falls_through(body))
    found.push_back({Shape::None, module.locate(function[0])});
  return found;
}

}  // namespace

std::vector<Returned> find_returned(const Modules& modules, const Module& module, Syntax function) {
  return returned_by(modules, module, function, 0);
}

}  // namespace schemacheck::registration::python
