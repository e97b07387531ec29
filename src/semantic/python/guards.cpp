#include "semantic/python/guards.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "semantic/python/import_paths.hpp"
#include "semantic/python/operators.hpp"
#include "support/ascii.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

bool expects_error(Syntax node) { return guess_expectation(node) != Expectation::None; }

bool has_error_expectation(Syntax node) {
  return node.is(Kind::Handler) || (node.is(Kind::Call) && expects_error(node)) ||
         std::ranges::any_of(node.children(), has_error_expectation);
}

/// A guess for a function or a flag of another package, such as `is_torch_equal_or_newer`.
bool guess_release_test(std::string_view dotted) {
  std::string name(last_name(dotted));
  std::ranges::transform(name, name.begin(), support::to_lower);
  return std::ranges::any_of(std::array{"torch", "version", "custom_op"}, [&](const char* word) {
    return name.find(word) != std::string::npos;
  });
}

/// Follows the names of a condition to the variables and functions that keep an answer.
class QuestionFinder {
 public:
  explicit QuestionFinder(const Modules& modules) : modules_(modules) {}

  void read(const Module& module, Syntax node, bool is_direct) {
    if (++steps_ > max_steps) {
      question.is_about_release = true;
    } else if (is_any(node, {Kind::Name, Kind::Attribute, Kind::True, Kind::False})) {
      for (const Symbol& symbol : modules_.symbols(module, node)) read(symbol, is_direct);
    } else if (!is_any(node, {Kind::Def, Kind::Class, Kind::Import, Kind::ImportFrom})) {
      for (const Syntax part : node.children(node.is(Kind::Keyword) ? 1 : 0))
        read(module, part, is_direct);
    }
  }

  Question question;

 private:
  static constexpr unsigned max_steps = 200;

  void read(const Symbol& symbol, bool is_direct) {
    if (symbol.is == Symbol::Is::External) return read_external(symbol, is_direct);
    question.is_about_release |=
        symbol.is == Symbol::Is::Variable && guess_release_test(symbol.name);
    if (symbol.module == nullptr || !seen_.insert(symbol.node.identity()).second) return;
    if (symbol.is == Symbol::Is::Parameter)
      question.is_about_release |= guess_release_test(symbol.name);
    if (is_any(symbol.node, {Kind::True, Kind::False})) {
      // A flag says what the conditions around its value say.
      for (const Syntax outer : symbol.module->tree().path_to(symbol.node.span().begin)) {
        question.is_about_release |= outer.is(Kind::Try) && tries_torch(outer);
        if (outer.is(Kind::Try)) read(*symbol.module, outer.body(), false);
        for (const Syntax arm : outer.is(Kind::If) ? outer.children() : syntax::python::Nodes())
          read(*symbol.module, arm.condition(), false);
      }
    } else if (symbol.is == Symbol::Is::Function) {
      for (const Syntax value : returned_values(symbol.node)) read(*symbol.module, value, false);
    } else if (symbol.is == Symbol::Is::Value) {
      read(*symbol.module, symbol.node, false);
    }
  }

  void read_external(const Symbol& symbol, bool is_direct) {
    static const support::WordSet queries(dispatcher_queries);
    const std::string_view name = symbol.dotted;
    question.is_guard |=
        name == "torch.ops" || name.starts_with("torch.ops.") ||
        queries.contains(last_name(name)) || external_operator(modules_, symbol, {}) ||
        (is_direct && is_one_of(name, {"builtins.hasattr", "builtins.getattr", "builtins.dir"}));
    const bool is_of_torch = name == "torch" || name.starts_with("torch.");
    // A module or an object that is named in a test is asked what it has.
    question.is_about_release |=
        is_of_torch
            ? name.find("__version__") != std::string_view::npos ||
                  name.starts_with("torch.torch_version.") || name.starts_with("torch.library") ||
                  is_one_of(last_name(name), {"torch", "_C", "Tag", "_library"})
            : name.starts_with("importlib.metadata.") || guess_release_test(name);
    question.is_about_typing |= last_name(name) == "TYPE_CHECKING";
  }

  const Modules& modules_;
  std::set<const void*> seen_;
  unsigned steps_ = 0;
};

}  // namespace

bool may_leave(Syntax statement) {
  bool leaves = false;
  for_each_statement(statement, [&](Syntax inner) {
    leaves |= is_any(inner, {Kind::Return, Kind::Raise, Kind::Continue, Kind::Break}) ||
              (inner.is(Kind::Expression) &&
               is_one_of(last_name(inner.value().callee()), {"skip", "skipTest", "exit"}));
  });
  return leaves;
}

bool catches_only_imports(Syntax statement) {
  return std::ranges::all_of(statement.handlers(), [](Syntax handler) {
    return handler[0].is_name("ImportError") || handler[0].is_name("ModuleNotFoundError");
  });
}

bool tries_torch(Syntax statement) {
  const auto spells = [&](const char* text) {
    return statement.body().text().find(text) != std::string_view::npos;
  };
  if (!catches_only_imports(statement)) return spells("torch");
  return !statement.handlers().empty() && (spells("from torch") || spells("import torch."));
}

Question question_of(const Modules& modules, const Module& module, Syntax condition) {
  QuestionFinder finder(modules);
  finder.read(module, condition, true);
  return finder.question;
}

Expectation guess_expectation(Syntax node) {
  const std::string_view name = last_name(node.is(Kind::Call) ? node.callee() : node);
  if (name.starts_with("assertRaises") || name.starts_with("assert_raises") ||
      is_one_of(name, {"raises", "assertExpectedRaisesInline", "assertExpectedInlineMunged"}))
    return Expectation::Required;
  return is_one_of(name, {"suppress", "expectedFailure", "xfail"}) ? Expectation::Tolerated
                                                                   : Expectation::None;
}

Guards::Head Guards::head_of(Syntax node) {
  if (!is_any(node, {Kind::Def, Kind::Class, Kind::With})) return {};
  const auto [entry, is_new] = heads_.try_emplace(node.id());
  Head& head = entry->second;
  if (!is_new) return head;
  for (const Syntax part : node.is(Kind::With) ? node.with_items() : node.decorators()) {
    head.has_probe |= probes_.any_in(part);
    head.expects_error |= expects_error(part) || has_error_expectation(part);
    if (last_name(part).find("script") == std::string_view::npos && last_name(part) != "export")
      continue;
    const Symbol symbol = modules_.symbol(module_, part);
    head.scripts |= symbol.is == Symbol::Is::External && symbol.dotted.starts_with("torch.jit.");
  }
  return head;
}

/// The offset after which the children of a node run only if a test for an operator went one way.
std::uint32_t Guards::guarded_from(Syntax node) {
  const auto is_guard = [&](Syntax child) {
    if (node.is(Kind::If)) return probes_.any_in(child.condition());
    if (!probes_.any_in(child)) return false;
    if (!node.is(Kind::Block) || child.is(Kind::Assert) || child.target().is_name("pytestmark"))
      return true;
    if (child.is(Kind::Try)) return std::ranges::any_of(child.handlers(), may_leave);
    const auto is_probing = [&](Syntax arm) { return probes_.any_in(arm.condition()); };
    return child.is(Kind::If) && std::ranges::any_of(child.children(), is_probing) &&
           may_leave(child);
  };
  const auto [entry, is_new] =
      guarded_from_.try_emplace(node.id(), std::numeric_limits<std::uint32_t>::max());
  if (!is_new) return entry->second;
  const auto children = node.children();
  const auto guard = std::ranges::find_if(children, is_guard);
  if (guard != children.end())
    entry->second = (node.is(Kind::If) ? (*guard).condition() : *guard).span().end;
  return entry->second;
}

bool Guards::is_guarded(Path path) {
  const std::uint32_t offset = path.back().span().begin;
  return std::ranges::any_of(path, [&](Syntax outer) {
    if (!probes_.any_in(outer)) return false;
    switch (outer.kind()) {
      case Kind::Block:
      case Kind::If:
      case Kind::And:
      case Kind::Or: return offset >= guarded_from(outer);
      case Kind::Conditional:
      case Kind::While: return probes_.any_in(outer.condition());
      default: return head_of(outer).has_probe;
    }
  });
}

bool Guards::tests_errors(Syntax function) {
  const auto [entry, is_new] = tests_errors_.try_emplace(function.id());
  if (is_new) entry->second = has_error_expectation(function);
  return entry->second;
}

bool Guards::may_raise(Path path) {
  Syntax function;
  for (std::size_t index = 0; index + 1 < path.size(); ++index) {
    const Syntax outer = path[index];
    if (outer.is(Kind::Handler) || (outer.is(Kind::Call) && expects_error(outer))) return true;
    if (outer.is(Kind::Try) && path[index + 1] == outer.body() && !outer.handlers().empty())
      return true;
    if (head_of(outer).expects_error) return true;
    if (!is_any(outer, {Kind::Def, Kind::Class, Kind::Lambda})) continue;
    // A test may run an inner function where it expects an error.
    if (function && tests_errors(function)) return true;
    if (outer.is(Kind::Def)) function = outer;
  }
  return false;
}

std::optional<Span> Catchers::around(Path path) {
  const auto catches = [](Syntax handler) {
    const std::string_view type = handler[0].text();
    const auto names = [&](const char* error) {
      return type.find(error) != std::string_view::npos;
    };
    return !handler.body().back().is(Kind::Raise) &&
           (type.empty() ||
            std::ranges::any_of(std::array{"Exception", "RuntimeError", "ValueError", "TypeError",
                                           "AssertionError"},
                                names));
  };
  for (std::size_t depth = 0; depth + 1 < path.size(); ++depth) {
    const Syntax outer = path[depth];
    if (!outer.is(Kind::Def) || !outer.name().text().starts_with("test")) continue;
    const auto [entry, is_new] = tests_errors_.try_emplace(outer.identity());
    if (is_new)
      entry->second =
          has_error_expectation(outer) || std::ranges::any_of(outer.decorators(), expects_error);
    if (entry->second) return outer.span();
  }
  for (std::size_t depth = path.size() - 1; depth-- > 0;) {
    const Syntax outer = path[depth];
    const bool is_in_body = path[depth + 1] == outer.body();
    if (is_in_body && outer.is(Kind::Def)) break;
    const auto suppresses = [](Syntax item) {
      return expects_error(item.value()) &&
             item.text().find("ImportError") == std::string_view::npos;
    };
    if (is_in_body &&
        ((outer.is(Kind::Try) && std::ranges::any_of(outer.handlers(), catches)) ||
         (outer.is(Kind::With) && std::ranges::any_of(outer.with_items(), suppresses))))
      return path.back().span();
  }
  return std::nullopt;
}

bool Guards::is_scripted(Path path) {
  return std::ranges::any_of(path, [&](Syntax outer) { return head_of(outer).scripts; });
}

bool is_conditional(Path path) {
  for (auto outer = path.rbegin(); outer != path.rend() && !outer->is(Kind::Def); ++outer) {
    if (is_any(*outer, {Kind::If, Kind::Conditional, Kind::And, Kind::Or, Kind::While, Kind::Match,
                        Kind::Comprehension}))
      return true;
  }
  return false;
}

}  // namespace schemacheck::semantic::python
