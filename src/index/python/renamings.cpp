#include "index/python/renamings.hpp"

#include "syntax/python/walk.hpp"

namespace schemacheck::index::python {

using syntax::python::Kind;
using syntax::python::Node;

Renamings::Renamings(const syntax::python::Tree& tree) {
  for (const Node node : tree.nodes()) {
    if (is_any(node, {Kind::Assign, Kind::Annotated, Kind::Walrus})) {
      for (const Node target : node.children(0, node.is(Kind::Annotated) ? 2 : 1))
        add(target, node.value());
    } else if (node.is(Kind::Alias)) {
      for (const Node part : node.path().children()) add(node.as_name(), part);
    } else if (node.is(Kind::ImportFrom) && node.path().text().starts_with("torch.ops")) {
      for (const Node alias : node.aliases()) add(alias.path().back(), node.path()[1]);
    } else if (node.is(Kind::Class)) {
      for (const Node base : node.bases()) add(node.name(), base);
    } else if (node.is(Kind::Def)) {
      for (const Node value : returned_values(node)) add(node.name(), value);
    }
  }
  std::ranges::sort(renamings_);
}

/// Follows the same forms as the resolver.
void Renamings::add(Node target, Node value) {
  if (is_any(target, {Kind::Tuple, Kind::List}) && is_any(value, {Kind::Tuple, Kind::List})) {
    for (std::size_t index = 0; index < target.size(); ++index) add(target[index], value[index]);
  } else if (value.is(Kind::Conditional)) {
    add(target, value.value());
    add(target, value.otherwise());
  } else if (is_any(value, {Kind::Lambda, Kind::Walrus})) {
    add(target, value.back());
  } else if (value.is(Kind::Call)) {
    if (is_lookup(value) || ends_in_spread(value)) add(target, value.callee());
    if (value.callee().is_name("getattr")) add(target, value.argument(0));
  } else if (!last_name(value).empty() && !last_name(target).empty()) {
    renamings_.emplace_back(word_of(last_name(value)), word_of(last_name(target)));
    add(target, value.value());
  }
}

Words Renamings::candidates(std::set<Word> words) const {
  Words found;
  while (!words.empty()) {
    const Word source = words.extract(words.begin()).value();
    if (!found.insert(source)) continue;
    for (auto one = std::ranges::lower_bound(renamings_, std::pair(source, Word{0}));
         one != renamings_.end() && one->first == source; ++one)
      words.insert(one->second);
  }
  return found;
}

}  // namespace schemacheck::index::python
