#include "semantic/python/renamings.hpp"

#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {
namespace {

class RenamingFinder {
 public:
  explicit RenamingFinder(const Module& module) : module_(module) {}

  std::vector<Renaming> find() && {
    for (const Syntax node : module_.tree().nodes()) {
      switch (node.kind()) {
        case Kind::Assign:
        case Kind::Annotated:
        case Kind::Walrus: assign(node[0], node.back()); break;
        case Kind::Alias: add(node[1], node[0].back()); break;
        case Kind::ImportFrom: import_from(node); break;
        case Kind::Class:
          for (const Syntax base : node[1].children()) add(node[0], base);
          break;
        case Kind::Def:
          if (parameters_of(node).size() > 2) break;
          for (const Syntax value : returned_values(node)) add(node[0], value);
          break;
        default: break;
      }
    }
    return std::move(found_);
  }

 private:
  void assign(Syntax target, Syntax value) {
    if (!target.is(Kind::Tuple)) return add(target, value);
    for (std::size_t index = 0; value.is(Kind::Tuple) && index < target.size(); ++index)
      add(target[index], value[index]);
  }

  /// As in `from torch.ops import lab`.
  void import_from(Syntax statement) {
    if (statement[0][0].text() != "torch" || statement[0][1].text() != "ops") return;
    for (const Syntax alias : statement.children(1)) add(alias[0][0], statement[0][1]);
  }

  /// Follows the same forms as `Resolver`.
  void add(Syntax target, Syntax value) {
    if (value.is(Kind::Conditional)) {
      add(target, value[0]);
      add(target, value[2]);
    } else if (value.is(Kind::Lambda)) {
      add(target, body_of(value));
    } else if (value.is(Kind::Call)) {
      if (is_lookup(value) || is_forwarding(value)) add(target, value[0]);
      if (value[0].is_name("getattr")) add(target, value[1]);
    } else if (!last_name(value).empty() && !last_name(target).empty()) {
      const bool is_global =
          target.is(Kind::Name) && !module_.globals().find(target.text()).empty();
      found_.push_back({word_of(last_name(target)), word_of(last_name(value)), is_global});
      add(target, value[0]);
    }
  }

  const Module& module_;
  std::vector<Renaming> found_;
};

}  // namespace

std::vector<Renaming> find_renamings(const Module& module) { return RenamingFinder(module).find(); }

void follow_renamings(std::span<const Renaming> renamings, const Words& known, Words& found) {
  constexpr int max_rounds = 8;
  bool has_grown = true;
  for (int round = 0; has_grown && round < max_rounds; ++round) {
    has_grown = false;
    for (const Renaming& renaming : renamings) {
      if (known.contains(renaming.source) || found.contains(renaming.source))
        has_grown |= found.insert(renaming.name);
    }
  }
}

}  // namespace schemacheck::semantic::python
