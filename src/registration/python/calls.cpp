#include "registration/python/calls.hpp"

#include <algorithm>
#include <utility>

#include "registration/python/displays.hpp"
#include "semantic/python/guards.hpp"
#include "support/search.hpp"
#include "support/word_map.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

using semantic::python::is_conditional;

using syntax::python::Op;

/// The schema type of a literal; empty for any other expression.
std::string literal_type(Syntax node) {
  switch (node.kind()) {
    case Kind::None: return "NoneType";
    case Kind::True:
    case Kind::False: return "bool";
    case Kind::String: return "str";
    case Kind::Unary:
      return node.op() == Op::Subtract && node.value().is(Kind::Number) ? literal_type(node.value())
                                                                        : "";
    case Kind::Number: {
      constexpr const char* names[] = {"int", "float", "complex"};
      return names[static_cast<std::size_t>(syntax::python::number_kind(node))];
    }
    case Kind::List:
    case Kind::Tuple: {
      const std::string first = literal_type(node[0]);
      const bool is_plain = !first.empty() && first != "NoneType" &&
                            std::ranges::all_of(node.children(1), [&](Syntax other) {
                              return literal_type(other) == first;
                            });
      return is_plain && node.is(Kind::List) ? first + "[]" : "";
    }
    default: return "";
  }
}

/// Whether a condition before the end of `path`, in its function, could rule out a `None`.
bool follows_a_test(const Scope& scope, Path path, std::string_view name) {
  constexpr std::size_t farthest = 1 << 16;
  const Syntax body = scope.owner().body();
  const std::size_t distance = path.back().span().begin - body.span().begin;
  if (distance > farthest || is_conditional(path)) return true;
  bool is_tested = false;
  for_each_statement(body, [&](Syntax statement) {
    if (statement.span().end > path.back().span().begin) return;
    is_tested |= is_any(statement, {Kind::Return, Kind::Raise}) ||
                 (!statement.value().is(Kind::String) &&
                  statement.text().find(name) != std::string_view::npos);
  });
  return is_tested;
}

/// Reads the arguments of the call at the end of a path, with what it visibly spreads.
class ArgumentReader {
 public:
  ArgumentReader(const Modules& modules, const Module& module, Path path)
      : modules_(modules), module_(module), path_(path) {}

  /// `add_all` is run once for each element of a loop that gives the call its arguments.
  std::vector<PassedArguments> read(const auto& add_all) && {
    std::vector<PassedArguments> all;
    for (; round_ < rounds_; ++round_) {
      add_all(*this);
      all.push_back(std::exchange(passed_, {}));
      is_position_known_ = true;
    }
    return all;
  }

  void add(Syntax written) {
    if (written.is(Kind::Starred)) return spread(written.value());
    if (written.is(Kind::DoubleStarred)) return spread_keywords(written.value());
    if (written.is(Kind::Keyword))
      return add(written.value(), written.name().text(), written.name());
    if (is_position_known_) add(written, {}, {});
  }

  void spread(Syntax value) {
    const Syntax display = display_of(value);
    if (!is_any(display, {Kind::Tuple, Kind::List})) {
      passed_.has_spread = true;
      is_position_known_ = false;
      return;
    }
    for (const Syntax element : display.children()) add(element);
  }

  void spread_keywords(Syntax value) {
    const Syntax display = display_of(value);
    passed_.has_spread |= !display.is(Kind::Dict);
    for (const Syntax pair : display.children()) {
      const auto key =
          pair.is(Kind::Pair) ? syntax::python::plain_string(pair.key()) : std::nullopt;
      if (key && !key->empty()) add(pair.value(), *key, pair.key());
      passed_.has_spread |= !key;
    }
  }

 private:
  static constexpr unsigned max_spreads = 64;
  static constexpr std::size_t max_spread_length = 255;

  Syntax display_of(Syntax value) {
    const std::vector<Syntax> all =
        ++spreads_ > max_spreads ? std::vector<Syntax>() : displays_of(module_, value);
    if (all.empty()) return {};
    rounds_ = std::max(rounds_, all.size());
    const Syntax display = all[std::min(round_, all.size() - 1)];
    return display.size() > max_spread_length ? Syntax() : display;
  }

  void add(Syntax value, std::string_view keyword, Syntax keyword_place) {
    PassedArgument argument{module_.locate(value), std::string(keyword),
                            module_.locate(keyword_place),
                            is_tensor(value) ? "Tensor" : literal_type(value)};
    // Only the call's own conditions are known, and not those around a tuple that it spreads.
    const bool is_in_call = holds(path_.back().span(), value.span().begin);
    if (is_in_call && value.is(Kind::Name)) describe_variable(value, argument);
    if (is_in_call && value.is(Kind::Conditional) && !is_conditional(path_)) {
      const Syntax side = value.value().is(Kind::None) ? value.value() : value.otherwise();
      if (side.is(Kind::None)) {
        argument.where = module_.locate(side);
        argument.type = "NoneType";
      }
    }
    passed_.known.push_back(std::move(argument));
  }

  [[nodiscard]] const Assignment* only_local(Syntax name) const {
    const Scope& scope = module_.scope_around(name);
    const auto all = scope.reaching(name.text(), name.span().begin);
    return scope.owner().is(Kind::Def) && all.size() == 1 && !all.front()->is_remote ? all.front()
                                                                                     : nullptr;
  }

  /// A variable of the calling function that can only be `None`, or that is by default.
  void describe_variable(Syntax name, PassedArgument& argument) const {
    const Assignment* const only = only_local(name);
    if (only == nullptr) return;
    argument.is_by_default = only->form == Assignment::Form::Parameter &&
                             only->node.default_value().is(Kind::None) &&
                             !follows_a_test(module_.scope_around(name), path_, name.text());
    const bool is_none = only->form == Assignment::Form::Value && only->node.is(Kind::None) &&
                         holds(only->block, name.span().begin) && !is_conditional(path_);
    if (is_none || argument.is_by_default) argument.type = "NoneType";
  }

  /// Whether the value is a tensor, going by a parameter's hint or by the factory that makes it.
  [[nodiscard]] bool is_tensor(Syntax value) const {
    static const support::WordSet factories(
        "tensor as_tensor arange empty zeros ones full rand randn randint empty_like zeros_like "
        "ones_like full_like rand_like randn_like");
    if (const Assignment* only = value.is(Kind::Name) ? only_local(value) : nullptr) {
      if (only->form == Assignment::Form::Parameter) {
        const Syntax hint = only->node.hint();
        return last_name(hint) == "Tensor" &&
               only->node.passing() < syntax::python::Passing::Rest &&
               !only->node.default_value() &&
               modules_.symbol(module_, hint).is_external("torch.Tensor");
      }
      value = only->node;
    }
    const std::string_view name = value.is(Kind::Call) ? last_name(value.callee()) : "";
    // A tensor that plainly has one element stands for its number.
    const Syntax size = value.argument(0);
    const bool is_number =
        name.ends_with("tensor")
            ? !size.is(Kind::List) || size.size() < 2
            : is_one_of(size.text(), {"1", "(1,)", "[1]", "()", "[]"}) &&
                  (!value.argument(1) || value.argument(1).is(Kind::Keyword) || name == "full");
    return factories.contains(name) && !is_number &&
           modules_.symbol(module_, value.callee()).is_external("torch." + std::string(name));
  }

  const Modules& modules_;
  const Module& module_;
  Path path_;
  PassedArguments passed_;
  bool is_position_known_ = true;
  std::size_t round_ = 0;
  std::size_t rounds_ = 1;
  unsigned spreads_ = 0;
};

bool is_torch_opcheck(const Symbol& callee) {
  return callee.is_external("torch.library.opcheck") ||
         callee.is_external("torch.testing._internal.optests.opcheck");
}

/// Whether a call in `node` gives PyTorch's `opcheck` the first two parameters of `wrapper`.
bool forwards_to_opcheck(const Modules& modules, const Symbol& wrapper, Syntax node) {
  const auto forwards = [&](std::size_t position) {
    return modules.symbol(*wrapper.module, node.argument(position)).node ==
           wrapper.node.parameters()[position];
  };
  if (node.is(Kind::Call) && last_name(node.callee()) == "opcheck")
    return node.size() > 2 && forwards(0) && forwards(1) &&
           is_torch_opcheck(modules.symbol(*wrapper.module, node.callee()));
  return std::ranges::any_of(
      node.children(), [&](Syntax part) { return forwards_to_opcheck(modules, wrapper, part); });
}

}  // namespace

std::vector<PassedArguments> arguments_of_call(const Modules& modules, const Module& module,
                                               Path path) {
  return ArgumentReader(modules, module, path).read([&](ArgumentReader& reader) {
    for (const Syntax written : path.back().arguments()) reader.add(written);
  });
}

bool is_opcheck(const Modules& modules, const Module& module, Syntax call) {
  // Resolving every callee would parse the files of them all.
  if (!call.is(Kind::Call) || !support::contains(last_name(call.callee()), "opcheck")) return false;
  const Symbol callee = modules.symbol(module, call.callee());
  return is_torch_opcheck(callee) || (callee.is == Symbol::Is::Function && callee.dotted.empty() &&
                                      forwards_to_opcheck(modules, callee, callee.node.body()));
}

std::vector<PassedArguments> samples_of_opcheck(const Modules& modules, const Module& module,
                                                Path path) {
  return ArgumentReader(modules, module, path).read([&](ArgumentReader& reader) {
    reader.spread(argument_of(path.back(), 1, "args"));
    const Syntax keywords = argument_of(path.back(), 2, "kwargs");
    if (keywords && !keywords.is(Kind::None)) reader.spread_keywords(keywords);
  });
}

}  // namespace schemacheck::registration::python
