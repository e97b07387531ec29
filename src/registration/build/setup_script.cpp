#include <algorithm>
#include <set>
#include <unordered_map>

#include "registration/build/extensions.hpp"
#include "semantic/python/modules.hpp"
#include "support/ascii.hpp"
#include "support/paths.hpp"
#include "support/search.hpp"
#include "support/text.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::build {
namespace {

using semantic::python::Symbol;
using syntax::python::Kind;
using syntax::python::Node;

constexpr std::size_t max_extensions = 64;

template <typename Visit>
void visit_nodes(Node node, const Visit& visit) {
  visit(node);
  for (const Node child : node.children()) visit_nodes(child, visit);
}

bool defines_the_macro(const Symbol& callee) {
  return callee.is_external("torch.utils.cpp_extension.CppExtension") ||
         callee.is_external("torch.utils.cpp_extension.CUDAExtension") ||
         callee.is_external("torch.utils.cpp_extension.SyclExtension");
}

bool is_plain_extension(const Symbol& symbol) {
  return symbol.is_external("setuptools.Extension") ||
         symbol.is_external("setuptools.extension.Extension");
}

class SetupScript {
 public:
  SetupScript(const semantic::python::Modules& modules, support::FileId file)
      : modules_(modules), module_(modules_.module(file)) {
    visit_nodes(module_.tree().root(), [this](Node node) { note_value(node); });
  }

  [[nodiscard]] std::vector<Extension> extensions() const {
    std::vector<Extension> found;
    visit_nodes(module_.tree().root(), [&](Node node) {
      if (found.size() == max_extensions) return;
      if (node.is(Kind::Call) && stands_for(node.callee(), defines_the_macro)) {
        found.push_back(
            {name_of(argument_of(node, 0, "name")), sources_of(argument_of(node, 1, "sources"))});
      } else if (node.is(Kind::Call) && stands_for(node.callee(), is_plain_extension)) {
        found.emplace_back();
      } else if (node.is(Kind::Class) && stands_for(node.bases()[0], is_plain_extension)) {
        found.emplace_back();
      }
    });
    return found;
  }

 private:
  /// Remembers whatever flows into a variable, by assignment or by a method such as `append`.
  void note_value(Node node) {
    if (is_any(node, {Kind::Assign, Kind::Augmented, Kind::Annotated}) &&
        node.target().is(Kind::Name))
      values_.emplace(node.target().text(), node.back());
    const Node method = node.is(Kind::Call) ? node.callee() : Node();
    if (method.is(Kind::Attribute) && method.value().is(Kind::Name) &&
        support::is_one_of(method.name().text(), {"append", "extend"}))
      values_.emplace(method.value().text(), node.argument(0));
  }

  /// Whether any value of the expression passes, as with `CUDAExtension if gpu else CppExtension`.
  [[nodiscard]] bool stands_for(Node expression, bool (*test)(const Symbol&)) const {
    if (!expression) return false;
    const semantic::python::Symbols symbols = modules_.symbols(module_, expression);
    return std::any_of(symbols.begin(), symbols.end(), [&](const Symbol& symbol) {
      if (symbol.is != Symbol::Is::Value || !symbol.node.is(Kind::Conditional)) {
        return test(symbol);
      }
      return test(modules_.symbol(*symbol.module, symbol.node.value()));
    });
  }

  /// The last part of a dotted name, which is often all that an f-string leaves fixed.
  [[nodiscard]] std::string name_of(Node expression) const {
    if (!expression) return {};
    const Symbol symbol = modules_.symbol(module_, expression);
    if (symbol.is != Symbol::Is::Value || !symbol.node.is(Kind::String)) return {};
    const auto whole = syntax::python::string_value(symbol.node, module_.file());
    const Node last = symbol.node.back();
    const std::string_view text = whole ? std::string_view(whole->text()) : last.text();
    const std::size_t dot = text.rfind('.');
    if (!whole && (!last.is(Kind::Text) || dot == std::string_view::npos)) return {};
    const std::string_view name = text.substr(dot + 1);
    return std::all_of(name.begin(), name.end(), support::is_word_part) ? std::string(name) : "";
  }

  [[nodiscard]] std::vector<std::string> sources_of(Node expression) const {
    std::vector<std::string> sources;
    std::set<std::string_view> followed;
    for (std::vector<Node> pending{expression}; !pending.empty();) {
      const Node next = pending.back();
      pending.pop_back();
      visit_nodes(next, [&](Node node) {
        if (node.is(Kind::Text) && support::contains(support::file_name_of(node.text()), ".")) {
          sources.push_back(support::plain_path(node.text()));
        } else if (node.is(Kind::Name) && followed.insert(node.text()).second) {
          const auto [first, last] = values_.equal_range(node.text());
          for (auto value = first; value != last; ++value) pending.push_back(value->second);
        }
      });
    }
    std::sort(sources.begin(), sources.end());
    return sources;
  }

  const semantic::python::Modules& modules_;
  const semantic::python::Module& module_;
  std::unordered_multimap<std::string_view, Node> values_;
};

}  // namespace

std::vector<Extension> read_setup_script(const semantic::python::Modules& modules,
                                         support::FileId file) {
  return SetupScript(modules, file).extensions();
}

}  // namespace schemacheck::registration::build
