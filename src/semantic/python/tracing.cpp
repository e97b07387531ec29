#include "semantic/python/tracing.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace schemacheck::semantic::python {
namespace {

/// Of the functions and variables whose mentions one search looks for.
constexpr std::size_t most_followed = 64;

/// An `opcheck` may list its tests, and leave out those that use fake tensors.
bool skips_tracing(Syntax call) {
  return std::ranges::any_of(call.arguments(), [](Syntax argument) {
    const auto names = [&](const char* test) {
      return argument.text().find(test) != std::string_view::npos;
    };
    return argument.is(Kind::Keyword) && names("test_schema") && !names("test_faketensor") &&
           !names("test_aot");
  });
}

class TracerSearch {
 public:
  explicit TracerSearch(const Modules& modules) : modules_(modules) {}

  std::optional<Location> run(std::span<const Location> places) && {
    worklist_.assign(places.begin(), places.end());
    for (std::size_t next = 0; next < worklist_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      const Module& module = modules_.module(worklist_[next].file);
      if (const Syntax tracer = tracer_around(module, worklist_[next].span.begin))
        return module.locate(tracer);
    }
    return std::nullopt;
  }

 private:
  /// `torch.compile` and its kin, also with options or behind `functools.partial`.
  [[nodiscard]] bool is_tracer(const Module& module, Syntax node) const {
    while (node.is(Kind::Call))
      node = last_name(node.callee()) == "partial" ? node.argument(0) : node.callee();
    return is_one_of(last_name(node), {"compile", "export", "opcheck"}) &&
           is_one_of(modules_.symbol(module, node).dotted,
                     {"torch.compile", "torch.export.export", "torch._dynamo.export",
                      "torch.library.opcheck", "torch.testing._internal.optests.opcheck"});
  }

  /// If there is none, adds the mentions of the function or the variable that holds the code.
  Syntax tracer_around(const Module& module, std::uint32_t offset) {
    const std::vector<Syntax> path = module.tree().path_to(offset);
    for (std::size_t depth = path.size(); depth-- > 1;) {
      const Syntax node = path[depth];
      if (node.is(Kind::Call) && holds(node.argument(0).span(), offset) && is_tracer(module, node))
        return skips_tracing(node) ? Syntax() : node.callee();
      if (node.is(Kind::Assign) && holds_callable(module, node.value()))
        follow(module, node.target(), path[depth - 1]);
      if (!node.is(Kind::Def)) continue;
      if (holds(node.body().span(), offset) && hides_body(module, node)) break;
      const Syntax owner = depth > 1 ? path[depth - 2] : Syntax();
      const bool runs_object =
          owner.is(Kind::Class) && is_one_of(node.name().text(), {"forward", "__call__"});
      const Syntax called = runs_object ? owner : node;
      for (const Syntax decorator : node.decorators()) {
        if (is_tracer(module, decorator)) return decorator;
      }
      follow(module, called.name(), owner && !runs_object ? owner : module.tree().root(), called);
      break;
    }
    return {};
  }

  /// A lambda, or an object of a class of the project.
  [[nodiscard]] bool holds_callable(const Module& module, Syntax value) const {
    while (value.is(Kind::Call) && value.callee().value().is(Kind::Call))
      value = value.callee().value();
    return value.is(Kind::Lambda) ||
           (value.is(Kind::Call) && is_followed(last_name(value.callee())) &&
            modules_.symbol(module, value.callee()).is == Symbol::Is::Class);
  }

  [[nodiscard]] bool is_followed(std::string_view name) const { return names_.contains(name); }

  /// A kernel is not traced, and a function that asks whether it is traced may take another way.
  [[nodiscard]] bool hides_body(const Module& module, Syntax function) const {
    const auto disables = [](Syntax decorator) {
      return decorator.text().find("disable") != std::string_view::npos;
    };
    return function.text().find("is_compiling") != std::string_view::npos ||
           std::ranges::any_of(function.decorators(), disables) ||
           modules_.operator_object({.is = Symbol::Is::Function,
                                     .module = &module,
                                     .node = function,
                                     .name = function.name().text(),
                                     .is_global = true});
  }

  /// Adds the mentions of a name inside `scope`, which must mean the `definition` if there is one.
  void follow(const Module& module, Syntax name, Syntax scope, Syntax definition = {}) {
    if (!name.is(Kind::Name) || followed_.size() >= most_followed ||
        !followed_.insert(name.identity()).second)
      return;
    names_.insert(name.text());
    add_mentions(module, name, scope, scope.is(Kind::Class) ? Syntax() : definition);
    if (scope != module.tree().root() || !definition) return;
    for (const FileId file : modules_.tracing_files()) {
      if (file == module.file() || !modules_.index(file).has(name.text())) continue;
      add_mentions(modules_.module(file), name, modules_.module(file).tree().root(), definition);
    }
  }

  void add_mentions(const Module& module, Syntax name, Syntax scope, Syntax definition) {
    for (const Syntax node : module.tree().nodes()) {
      const Syntax last = node.is(Kind::Attribute) ? node.name() : node;
      if (!last.is(Kind::Name) || last.hash() != name.hash() || last == name ||
          last.text() != name.text() || !holds(scope.span(), node.span().begin))
        continue;
      const bool means_it = definition ? modules_.symbol(module, node).node == definition
                                       : !scope.is(Kind::Class) || node.value().is_name("self");
      if (means_it) worklist_.push_back(module.locate(last));
    }
  }

  const Modules& modules_;
  std::vector<Location> worklist_;
  std::set<const void*> followed_;
  std::set<std::string_view> names_;  // of those
};

}  // namespace

std::optional<Location> find_tracer(const Modules& modules, std::span<const Location> places) {
  return TracerSearch(modules).run(places);
}

}  // namespace schemacheck::semantic::python
