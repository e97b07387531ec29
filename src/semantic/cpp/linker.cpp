#include "semantic/cpp/linker.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "syntax/cpp/variable.hpp"

namespace schemacheck::semantic::cpp {
namespace {

constexpr std::size_t most_files_searched = 64;

/// Gives `take` the functions with the name in the other files, in groups that are equally close to
/// `from`, until it returns true.
void search_outward(const Files& files, FileId from, std::string_view name,
                    const std::function<bool(const Declarations&)>& take) {
  Declarations group;
  int group_distance = 0;
  std::size_t files_found = 0;
  files.tree().visit_closest(from, files.declaring(name), [&](FileId file, int distance) {
    if (std::exchange(group_distance, distance) != distance && !group.empty() &&
        take(std::exchange(group, {})))
      return false;
    const std::size_t before = group.size();
    std::ranges::copy_if(files.outline(file).named(name), std::back_inserter(group),
                         [](const Declaration* one) { return one->is(DeclarationKind::Function); });
    return group.size() == before || ++files_found < most_files_searched;
  });
  if (!group.empty()) take(group);
}

/// A function's parameter types without `const` and namespaces, which may be spelt in many ways.
struct Shape {
  std::size_t count = 0;
  std::size_t hash = 0;

  friend bool operator==(Shape, Shape) = default;
};

Shape shape_of(const Files& files, const Declaration& function) {
  Shape shape;
  const syntax::cpp::Expansion list = files.parameters_of(function);
  for (const syntax::cpp::Variable& parameter : read_parameters(list.tokens)) {
    const syntax::cpp::Tokens type = parameter.type;
    for (std::size_t i = 0; i < type.size(); ++i) {
      const bool is_qualifier = i + 1 < type.size() && type[i + 1].is("::");
      if (is_qualifier || type[i].is_any({"::", "const", "__restrict__"})) continue;
      shape.hash = shape.hash * 31 + support::hash_of_word(type[i].text);
    }
    shape.hash += ++shape.count;
  }
  return shape;
}

/// After `using namespace a`, `void B::f() {}` defines `a::B::f`.
bool is_in_scope_of(const Declaration& definition, const Declaration& declaration) {
  return definition.scope == declaration.scope ||
         (definition.head.name.parts.size() > 1 &&
          has_qualifiers(declaration, definition.head.name));
}

struct Definer {
  const Declaration* function;
  Shape shape;
  std::size_t group;  // 0 if the file sees it
};

class DefinitionSearch {
 public:
  DefinitionSearch(const Files& files, FileId file, const Declarations& functions)
      : files_(files), file_(file), functions_(functions) {
    for (const Declaration* function : functions) {
      (function->is_definition ? definers_ : wanted_)
          .push_back({function, shape_of(files, *function), 0});
    }
  }

  Linked run() && {
    if (!is_done()) search(wanted_[0].function->name);
    for (const Definer& wanted : wanted_) {
      if (take(wanted, linked_.definitions, [&](Shape shape) { return shape == wanted.shape; }))
        continue;
      // An alias or a template's argument may be all that differs.
      if (take(wanted, linked_.definitions,
               [&](Shape shape) { return shape.count == wanted.shape.count; })) {
        continue;
      }
      linked_.undefined.push_back(wanted.function);
      take(wanted, linked_.strays,
           [&](Shape shape) { return std::ranges::count(wanted_, shape, &Definer::shape) == 0; });
    }
    return std::move(linked_);
  }

 private:
  [[nodiscard]] bool is_done() const {
    return std::ranges::all_of(wanted_, [&](const Definer& wanted) {
      return wanted.function->is_internal ||
             std::ranges::any_of(definers_, [&](const Definer& one) {
               return one.shape == wanted.shape && is_in_scope_of(*one.function, *wanted.function);
             });
    });
  }

  void search(std::string_view name) {
    std::size_t group = 0;
    search_outward(files_, file_, name, [&](const Declarations& equally_close) {
      ++group;
      for (const Declaration* one : equally_close) {
        if (one->is_definition && !one->is_internal && definers_.size() < most_definers &&
            std::ranges::count(functions_, one) == 0) {
          definers_.push_back({one, shape_of(files_, *one), group});
        }
      }
      return is_done();
    });
  }

  /// Adds the closest definitions whose shape passes, and returns whether there are any.
  template <typename Test>
  bool take(const Definer& wanted, Declarations& taken, Test passes) const {
    std::optional<std::size_t> closest;
    for (const auto& [function, shape, group] : definers_) {
      if (!passes(shape) || !is_in_scope_of(*function, *wanted.function)) continue;
      if (group > closest.value_or(group)) break;
      closest = group;
      if (group > 0 && std::ranges::count(taken, function) == 0) taken.push_back(function);
    }
    return closest.has_value();
  }

  static constexpr std::size_t most_definers = 256;

  const Files& files_;
  FileId file_;
  const Declarations& functions_;
  std::vector<Definer> wanted_;
  std::vector<Definer> definers_;  // the closest first
  Linked linked_;
};

}  // namespace

Linked link(const Files& files, FileId file, const Declarations& functions) {
  if (std::ranges::all_of(functions, &Declaration::is_definition)) return {};
  return DefinitionSearch(files, file, functions).run();
}

Declarations redeclarations(const Files& files, const Declaration& function) {
  Declarations all{&function};
  const Shape shape = shape_of(files, function);
  const auto add = [&](const Declarations& named) {
    std::ranges::copy_if(named, std::back_inserter(all), [&](const Declaration* one) {
      return one->is(DeclarationKind::Function) && !one->is_definition && one != &function &&
             is_in_scope_of(function, *one) && shape_of(files, *one) == shape;
    });
    return all.size() > 1;
  };
  if (function.parent != nullptr) return all;
  add(Resolver(files).visible(function.file, function.name, Resolver::Wanted::Anything));
  if (all.size() == 1 && !function.is_internal && !function.head.is_template) {
    search_outward(files, function.file, function.name, add);
  }
  return all;
}

Declarations find_definitions(const Files& files, FileId from, const Name& name) {
  Declarations found;
  search_outward(files, from, name.parts.back(), [&](const Declarations& equally_close) {
    std::ranges::copy_if(equally_close, std::back_inserter(found), [&](const Declaration* one) {
      return one->is_definition && !one->is_internal && one->parent == nullptr &&
             has_qualifiers(*one, name);
    });
    return !found.empty();
  });
  return found;
}

Declarations find_elsewhere(const Files& files, const Context& context, const Name& name) {
  Declarations candidates;
  search_outward(files, context.file, name.parts.back(), [&](const Declarations& equally_close) {
    for (const Declaration* one : equally_close) {
      const bool is_hidden = one->is_internal && !is_header(files.snapshot().path(one->file));
      if (one->parent == nullptr && !is_hidden) candidates.push_back(one);
    }
    return context.is_lenient && !candidates.empty();
  });
  return Resolver(files).innermost(context, name, candidates);
}

}  // namespace schemacheck::semantic::cpp
