#include "semantic/python/release_guards.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "semantic/python/guards.hpp"
#include "syntax/python/literals.hpp"

namespace schemacheck::semantic::python {
namespace {

using syntax::python::Op;
using torch::ReleaseGuard;

constexpr ReleaseGuard doubtful{.is_doubtful = true};

bool spells(Syntax node, std::string_view word) {
  return node.text().find(word) != std::string_view::npos;
}

/// Works out what one condition says, through the variables and functions that keep its answer.
class ConditionReader {
 public:
  explicit ConditionReader(const Modules& modules) : modules_(modules) {}

  /// `passed` is the release that the caller of the enclosing function names, if it names one.
  ReleaseGuard read(const Module& module, Syntax node, bool truth,
                    std::optional<TorchVersion> passed = {}) {
    if (++steps_ > max_steps) return doubtful;
    if (node.is(Kind::Unary) && node.op() == Op::Not)
      return read(module, node.value(), !truth, passed);
    if (node.is(truth ? Kind::And : Kind::Or)) {
      ReleaseGuard all;
      for (const Syntax part : node.children()) all &= read(module, part, truth, passed);
      return all;
    }
    std::optional<ReleaseGuard> known;
    if (node.is(Kind::Compare)) known = read_comparison(module, node, truth, passed);
    if (node.is(Kind::Call)) known = read_call(module, node, truth, passed);
    if (is_any(node, {Kind::Name, Kind::Attribute})) {
      const Symbols symbols = modules_.symbols(module, node);
      const Symbol& only = symbols.front();
      if (symbols.size() == 1 && only.is == Symbol::Is::Value && only.dotted.empty())
        return read(*only.module, only.node, truth, passed);
    }
    return known
               ? *known
               : ReleaseGuard{.is_doubtful = question_of(modules_, module, node).is_about_release};
  }

 private:
  static constexpr unsigned max_steps = 200;

  /// `"2.4.0"` or `(2, 4)`, also inside a call such as `Version(...)` or behind a name.
  std::optional<TorchVersion> release_in(const Module& module, Syntax node,
                                         std::optional<TorchVersion> passed) {
    if (++steps_ > max_steps) return std::nullopt;
    if (node.is(Kind::Call) && node.size() == 2)
      return release_in(module, node.argument(0), passed);
    if (node.is(Kind::Name)) {
      const Symbol symbol = modules_.symbol(module, node);
      if (symbol.is == Symbol::Is::Value) return release_in(*symbol.module, symbol.node, passed);
      return symbol.is == Symbol::Is::Parameter ? passed : std::nullopt;
    }
    if (const auto text = plain_string(node)) return torch::leading_release(*text);
    if (!is_any(node, {Kind::Tuple, Kind::List})) return std::nullopt;
    return torch::leading_release(std::string(node[0].text()).append(".").append(node[1].text()));
  }

  std::optional<ReleaseGuard> read_comparison(const Module& module, Syntax node, bool truth,
                                              std::optional<TorchVersion> passed) {
    const Op op = node.op();
    if (op < Op::Less || op > Op::GreaterEqual) return std::nullopt;
    for (const bool is_left : {true, false}) {
      if (!question_of(modules_, module, node[is_left ? 0 : 1]).is_about_release) continue;
      const std::optional<TorchVersion> bound = release_in(module, node[is_left ? 1 : 0], passed);
      if (!bound) continue;
      if ((op >= Op::Greater) != (is_left == truth))
        return ReleaseGuard{schema::until(torch::previous_release(*bound))};
      // Which side of `> "2.4"` has 2.4 depends on its patch level, so neither side counts it.
      const bool is_strict = (op == Op::Greater || op == Op::Less) == truth;
      return ReleaseGuard{schema::since(is_strict ? torch::next_release(*bound) : *bound)};
    }
    return std::nullopt;
  }

  std::optional<ReleaseGuard> read_call(const Module& module, Syntax call, bool truth,
                                        std::optional<TorchVersion> passed) {
    const Symbol callee = modules_.symbol(module, call.callee());
    if (callee.is_external("builtins.hasattr") || callee.is_external("builtins.getattr")) {
      const std::string name = modules_.symbol(module, call.argument(0)).dotted + '.' +
                               std::string(plain_string(call.argument(1)).value_or(""));
      const std::optional<TorchRange> having = torch::releases_with(torch::api_name(name));
      if (!having) return std::nullopt;
      return ReleaseGuard{truth ? *having : schema::until(torch::previous_release(having->oldest))};
    }
    if (callee.is != Symbol::Is::Function) return std::nullopt;
    if (call.size() > 1) passed = release_in(module, call.back(), passed);
    std::optional<ReleaseGuard> agreed;
    for (const Syntax value : returned_values(callee.node)) {
      const ReleaseGuard one = read(*callee.module, value, truth, passed);
      if (agreed && *agreed != one) return std::nullopt;
      agreed = one;
    }
    return agreed == ReleaseGuard{} ? std::nullopt : agreed;
  }

  const Modules& modules_;
  unsigned steps_ = 0;
};

}  // namespace

ReleaseGuard ReleaseGuards::given(const Module& module, Syntax condition, bool truth) {
  const auto [entry, is_new] = conditions_.try_emplace({condition.identity(), truth});
  if (is_new && condition) entry->second = ConditionReader(modules_).read(module, condition, truth);
  return entry->second;
}

ReleaseGuard ReleaseGuards::after_exits(const Module& module, Syntax block, std::uint32_t offset) {
  const auto [entry, is_new] = exits_.try_emplace(block.identity());
  std::map<std::uint32_t, ReleaseGuard>& exits = entry->second;
  ReleaseGuard holding;
  for (const Syntax statement : is_new ? block.children() : syntax::python::Nodes()) {
    if (statement.is(Kind::Assert)) holding &= given(module, statement.condition(), true);
    if (statement.is(Kind::If) && may_leave(statement)) {
      for (const Syntax arm : statement.children()) {
        // After an `else` that leaves, the test before it has held.
        const Syntax condition =
            (arm.condition() || statement.size() > 2 ? arm : statement[0]).condition();
        if (may_leave(arm)) holding &= given(module, condition, !arm.condition());
      }
    }
    if (statement.is(Kind::Try) && tries_torch(statement) &&
        std::ranges::any_of(statement.handlers(), may_leave))
      holding &= doubtful;
    if (statement.target().is_name("pytestmark")) holding &= doubtful;
    if (holding != ReleaseGuard{}) exits[statement.span().end] = holding;
  }
  const auto later = exits.upper_bound(offset);
  return later == exits.begin() ? ReleaseGuard{} : std::prev(later)->second;
}

ReleaseGuard ReleaseGuards::at(Location place) {
  const Module& module = modules_.module(place.file);
  const std::vector<Syntax> path = module.tree().path_to(place.span.begin);
  ReleaseGuard guard;
  for (std::size_t depth = 0; depth + 1 < path.size(); ++depth) {
    const Syntax outer = path[depth];
    const Syntax inner = path[depth + 1];
    if (outer.is(Kind::Block)) guard &= after_exits(module, outer, place.span.begin);
    const auto tolerates = [](Syntax item) {
      return guess_expectation(item.value()) != Expectation::None;
    };
    if ((outer.is(Kind::Try) && tries_torch(outer)) ||
        (outer.is(Kind::With) && std::ranges::any_of(outer.with_items(), tolerates)))
      guard &= doubtful;
    if (is_any(outer, {Kind::Arm, Kind::Conditional}) && inner != outer.condition())
      guard &= given(module, outer.condition(), outer.is(Kind::Arm) || inner == outer.value());
    if (is_any(outer, {Kind::If, Kind::And, Kind::Or})) {
      for (std::size_t at = 0; outer[at] != inner; ++at)
        guard &= given(module, outer.is(Kind::If) ? outer[at].condition() : outer[at],
                       outer.is(Kind::And));
    }
    if (!is_any(outer, {Kind::Def, Kind::Class})) continue;
    for (const Syntax decorator : outer.decorators()) {
      if (spells(decorator, "skip") || spells(decorator.callee(), "version")) guard &= doubtful;
    }
  }
  return guard;
}

}  // namespace schemacheck::semantic::python
