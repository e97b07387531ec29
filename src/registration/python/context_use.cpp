#include "registration/context_use.hpp"

#include <algorithm>

#include "registration/python/unpacking.hpp"
#include "support/search.hpp"
#include "support/word_map.hpp"
#include "syntax/python/literals.hpp"

namespace schemacheck::registration {
namespace python {
namespace {

using PythonFunction = semantic::python::Function;

/// Calls `visit` with the path to each mention of a parameter. False if it is assigned again.
bool for_each_mention(const PythonFunction& function, std::string_view name, const auto& visit) {
  const Module& module = function.module();
  const Scope& scope = module.scope_of(function.node());
  if (scope.find(name).size() != 1) return false;
  const Span body = function.node().body().span();
  const std::string_view text = module.tree().text().substr(0, body.end);
  for (std::size_t at = body.begin; (at = support::search(text, name, at)) < text.size(); ++at) {
    const std::vector<Syntax> path = module.tree().path_to(static_cast<std::uint32_t>(at));
    const Syntax outer = path[path.size() - 2];
    const bool is_label = is_any(outer, {Kind::Attribute, Kind::Keyword, Kind::Parameter}) &&
                          outer.name() == path.back();
    if (path.back().is_name(name) && !is_label &&
        &module.scope_around(path.back()).home_of(name) == &scope) {
      visit(Path(path));
    }
  }
  return true;
}

/// What is asked of one tuple, wherever it is mentioned.
struct Unpackings {
  void add(const Module& module, Path path) {
    const Syntax outer = path[path.size() - 2];
    is_measured |= outer.is(Kind::Call) && outer.callee().is_name("len");
    if (std::optional<Unpacking> one = unpacking_of(module, path)) all.push_back(*std::move(one));
  }

  std::vector<Unpacking> all;
  bool is_measured = false;
};

/// Whether the end of the path is assigned to, alone or among other targets.
bool is_target(Path path) {
  while (is_any(path[path.size() - 2], {Kind::Tuple, Kind::List, Kind::Starred}))
    path = path.first(path.size() - 1);
  const Syntax outer = path[path.size() - 2];
  return is_any(outer, {Kind::Assign, Kind::Annotated})
             ? outer.back() != path.back()
             : is_any(outer, {Kind::For, Kind::WithItem}) && outer.target() == path.back();
}

bool saves_to_anything(Syntax node) {
  return (node.is(Kind::Attribute) && node.name().text() == "save_for_backward") ||
         std::ranges::any_of(node.children(), saves_to_anything);
}

class ContextReader {
 public:
  ContextUse run(const PythonFunction& function, std::string_view parameter) && {
    read(function, parameter);
    // A subclass replaces a method that only raises.
    use_.escapes |= function.node().is(Kind::Def) && function.node().body().back().is(Kind::Raise);
    // A base class may take the context at another position, from its subclasses.
    use_.escapes |= use_.saves.empty() && saves_to_anything(function.node());
    if (!loads_.is_measured) use_.loads = std::move(loads_.all);
    return std::move(use_);
  }

 private:
  static constexpr unsigned max_functions = 16;

  void read(const PythonFunction& function, std::string_view parameter) {
    const auto read_mention = [&](Path path) {
      const Path outer = path.first(path.size() - 1);
      outer.back().is(Kind::Attribute) ? read_attribute(function.module(), outer)
                                       : read_hand_over(function, path);
    };
    if (++functions_ > max_functions || !for_each_mention(function, parameter, read_mention))
      use_.escapes = true;
  }

  void read_attribute(const Module& module, Path path) {
    static const support::WordSet given_by_torch(
        "apply apply_boxed apply_jvp dirty_tensors mark_dirty mark_non_differentiable "
        "mark_shared_storage materialize_grads maybe_clear_saved_tensors metadata name "
        "needs_input_grad next_functions non_differentiable output_grad_dtypes register_hook "
        "register_prehook requires_grad save_for_forward saved_for_forward saved_variables "
        "set_materialize_grads set_output_grad_dtype");
    const std::string_view name = path.back().name().text();
    const Syntax outer = path[path.size() - 2];
    const auto has_handler = [](Syntax node) {
      return node.is(Kind::Try) && !node.handlers().empty();
    };
    if (name == "saved_tensors") {
      loads_.add(module, path);
    } else if (name == "save_for_backward" && outer.is(Kind::Call) &&
               outer.callee() == path.back()) {
      Unpacking& saved = use_.saves.emplace_back(elements_of(module, outer, outer.arguments()));
      if (saved.count + 1 == outer.arguments().size()) {
        const syntax::python::Nodes all = outer.arguments();
        const Syntax spread = *std::ranges::find(all, Kind::Starred, &Syntax::kind);
        const auto sources = module.scope_around(outer).find(spread.value().text());
        if (functions_ == 1 && sources.size() == 1 &&
            sources[0].form == Assignment::Form::Parameter)
          saved.spread = sources[0].name;
      }
    } else if (is_one_of(name, {"save_for_backward", "to_save", "__dict__", "__setattr__"})) {
      use_.escapes = true;
    } else if (is_target(path)) {
      use_.set_attributes.insert(name);
    } else if (!name.starts_with('_') && !given_by_torch.contains(name) &&
               std::ranges::none_of(path, has_handler)) {
      use_.read_attributes.emplace_back(name, module.locate(path.back()));
    }
  }

  void read_hand_over(const PythonFunction& function, Path path) {
    const Syntax call = path[path.size() - 2];
    if (call.is(Kind::Compare)) return;
    if (call.is(Kind::Call) && call.argument(0) == path.back()) {
      const Symbol callee = function.modules().symbol(function.module(), call.callee());
      const auto name = syntax::python::plain_string(call.argument(1));
      if (name &&
          is_one_of(callee.dotted, {"builtins.hasattr", "builtins.getattr", "builtins.setattr"})) {
        use_.set_attributes.insert(*name);
        return;
      }
      if (callee.is == Symbol::Is::Function && callee.dotted.empty()) {
        const PythonFunction& helper = callee.module->function(callee.node);
        if (!helper.is_disguised && !helper.parameters.empty() &&
            helper.parameters[0].kind <= Parameter::Kind::Positional) {
          return read(helper, helper.parameters[0].name);
        }
      }
    }
    use_.escapes = true;
  }

  ContextUse use_;
  Unpackings loads_;
  unsigned functions_ = 0;
};

}  // namespace
}  // namespace python

ContextUse use_of_context(const Function& function, std::string_view parameter) {
  return python::ContextReader().run(static_cast<const python::PythonFunction&>(function),
                                     parameter);
}

std::vector<Unpacking> unpackings_of(const Function& function, std::string_view parameter) {
  const auto& own = static_cast<const python::PythonFunction&>(function);
  python::Unpackings found;
  python::for_each_mention(own, parameter,
                           [&](python::Path path) { found.add(own.module(), path); });
  return found.is_measured ? std::vector<Unpacking>() : std::move(found.all);
}

}  // namespace schemacheck::registration
