#include <string>

#include "fuzz/checks/checks.hpp"
#include "fuzz/support/require.hpp"
#include "ir/text.hpp"
#include "registration/python/reader.hpp"
#include "semantic/python/modules.hpp"
#include "syntax/python/literals.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::fuzz {
namespace {

using semantic::python::Kind;
using semantic::python::Module;
using semantic::python::Modules;
using semantic::python::Syntax;

/// Form feeds part the files of one package.
std::vector<workspace::Input> package_of(std::string_view text) {
  std::vector<workspace::Input> inputs;
  for (const char* path : {"p/a.py", "p/b.py", "p/__init__.py"}) {
    const std::string_view own = text.substr(0, text.find('\f'));
    inputs.push_back({{path, support::Language::Python}, std::string(own)});
    text.remove_prefix(std::min(text.size(), own.size() + 1));
    if (text.empty()) break;
  }
  return inputs;
}

void require_function(const Modules& modules, const semantic::Function& function,
                      std::string_view text) {
  require_span(function.parameters_where.span, text, function.name);
  const ir::Body* body = ir::body_of(modules.snapshot().clock(), function);
  if (body != nullptr) require(verify(*body).empty(), "a body keeps the rules of the IR");
}

void require_subtree(const Modules& modules, const Module& module, Syntax node, std::size_t depth) {
  const std::string_view text = module.tree().text();
  require(depth <= syntax::python::max_depth, "a tree is no higher than the limit");
  require_span(node.span(), text, "a node");
  if (const auto value = syntax::python::string_value(node, 0))
    require_span(value->location().span, text, value->text());
  if (node.is(Kind::Def) || node.is(Kind::Lambda))
    require_function(modules, module.function(node), text);
  if (node.is(Kind::Name)) {
    require(module.tree().path_to(node.span().begin).back() == node,
            "a name is found by its offset", node.text());
    require(!modules.symbols(module, node).empty(), "a name has a symbol");
  }
  for (const Syntax child : node.children()) {
    require(child.span().empty() ||
                (node.span().begin <= child.span().begin && child.span().end <= node.span().end),
            "a node lies inside its parent", child.text());
    require_subtree(modules, module, child, depth + 1);
  }
}

void require_uses(const registration::Facts& facts, std::string_view text) {
  for (const registration::OperatorUse& use : facts.uses) {
    const std::string& name = use.op.written.text();
    for (const Span span : {use.where.span, use.statement.span,
                            use.results.value_or(registration::Unpacking{}).where.span,
                            use.op.written.location().span})
      require_span(span, text, name);
  }
}

void require_module(const Modules& modules, support::FileId file) {
  const Module& module = modules.module(file);
  require_subtree(modules, module, module.tree().root(), 0);
  for (const Span span : module.tree().unread())
    require_span(span, module.tree().text(), "what was not read");
  for (const Syntax statement : module.globals().star_imports()) {
    require(modules.index(file).has("*"), "the index has each `import *`");
    require(modules.imported(module, statement).file.value_or(0) < modules.files().size(),
            "an import names a file");
  }
}

}  // namespace

void check_python(std::string_view input) {
  const workspace::Workspace workspace(package_of(input), 1 << 20);
  // The reader parses for itself, so the length picks it or the trees.
  if (input.size() % 4 == 0) {
    const auto reader = registration::python::make_reader(workspace, {});
    for (const support::FileId file : workspace.files())
      require_uses(reader->facts(file), workspace.text(file));
  } else {
    const Modules modules(workspace);
    for (const support::FileId file : modules.files()) require_module(modules, file);
  }
}

}  // namespace schemacheck::fuzz
