#include "semantic/cpp/declared_function.hpp"

#include <algorithm>
#include <utility>

#include "semantic/cpp/linker.hpp"
#include "semantic/cpp/types.hpp"
#include "syntax/cpp/stream.hpp"
#include "syntax/cpp/variable.hpp"

namespace schemacheck::semantic::cpp {
namespace {

constexpr std::size_t most_function_parameters = 1024;

/// Whether a token among parameters leaves their number to the build.
bool hides_parameter_count(const Token& token) {
  return token.is_edge() || token.kind == syntax::cpp::TokenKind::Template ||
         (token.is_uncertain && token.is(","));
}

/// A lambda's declaration, with copies of the texts that macros made.
struct Lambda {
  Declaration declaration;
  syntax::cpp::MadeTexts texts;
};

class DeclaredFunction final : public Function {
 public:
  DeclaredFunction(const Symbols& symbols, const Declaration& declaration,
                   std::unique_ptr<Lambda> lambda = nullptr)
      : symbols_(symbols),
        declaration_(declaration),
        lambda_(std::move(lambda)),
        context_(context_in(declaration)),
        defaults_(symbols.files().snapshot().clock(), [this] { return merge_defaults(); }) {
    const syntax::cpp::Head& head = declaration.head;
    const syntax::cpp::Directives& file = symbols.files().directives(declaration.file);
    if (context_.owner == nullptr && head.name.parts.size() > 1) enter_written_class();
    name = declaration.name;
    where = head.where;
    const syntax::cpp::Expansion list = symbols.files().parameters_of(declaration);
    parameters_where = list.tokens.empty() ? where : location_of(list.tokens);
    branches = branches_of(file.arms.assumptions(file.arm_at(declaration.offset)));
    is_definition = declaration.is_definition;
    is_template = head.is_template || !head.template_parameters.empty();
    is_constructor = cpp::is_constructor(declaration);
    is_global = head.is_global;
    is_device = head.is_device;
    is_method = is_constructor ||
                (context_.owner != nullptr && !is_declared(&syntax::cpp::Head::is_static));
    is_virtual = context_.owner != nullptr && is_declared(&syntax::cpp::Head::is_virtual);
    is_disguised = declaration.has_conditional || list.is_cut ||
                   std::ranges::any_of(list.tokens, hides_parameter_count);
    result = declared_type(symbols.files(), context_, head.type);
    read_parameters(list.tokens);
  }

  [[nodiscard]] std::optional<syntax::cpp::Expansion> body_tokens() const override {
    const Tokens initialisers = declaration_.head.initialisers;
    const Tokens made = declaration_.made_body;
    const bool is_in_file = declaration_.body.end > 0;
    syntax::cpp::Expansion expansion{{initialisers.begin(), initialisers.end()}, {}};
    expansion.tokens.insert(expansion.tokens.end(), made.begin(), made.end());
    if (is_in_file
            ? !expand_body(symbols_.files().unit(declaration_.file), declaration_.body, expansion)
            : made.empty()) {
      return std::nullopt;
    }
    balance_arms(expansion.tokens);
    return expansion;
  }

  [[nodiscard]] std::span<const std::string_view> template_parameters() const override {
    return context_.template_parameters;
  }
  [[nodiscard]] const Class* owner() const override {
    return context_.owner != nullptr ? symbols_.type(*context_.owner) : nullptr;
  }
  [[nodiscard]] Found look_up(const Name& wanted, std::span<const Name> usings) const override {
    Context context = context_;
    context.usings = usings;
    return symbols_.look_up(context, wanted);
  }
  [[nodiscard]] const Template& own_template() const override { return defaults_.get().own; }
  [[nodiscard]] std::span<const Tokens> default_arguments() const override {
    return defaults_.get().arguments;
  }

  [[nodiscard]] std::span<const Tokens> parameter_types() const override {
    return defaults_.get().types;
  }

  [[nodiscard]] std::vector<const Function*> defined_elsewhere(
      std::string_view wanted) const override {
    return symbols_.definitions_of(declaration_.file, {{wanted}});
  }

  [[nodiscard]] std::vector<const Function*> any_methods(std::string_view wanted) const override {
    Declarations found =
        Resolver(symbols_.files()).visible(context_.file, wanted, Resolver::Wanted::Anything);
    std::erase_if(found, [](const Declaration* one) { return one->parent == nullptr; });
    std::vector<const Function*> methods = symbols_.defined(context_.file, std::move(found));
    std::erase_if(methods, [](const Function* method) { return !method->is_definition; });
    return methods;
  }

 private:
  struct Defaults {
    Template own;
    std::vector<Tokens> arguments;
    std::vector<Tokens> types = arguments;
    std::vector<syntax::cpp::Expansion> lists{};  // which those two point into
  };

  [[nodiscard]] Defaults merge_defaults() const {
    Defaults all{template_of(declaration_), std::vector<Tokens>(parameters.size())};
    for (const Declaration* one :
         lambda_ ? Declarations{&declaration_} : redeclarations(symbols_.files(), declaration_)) {
      std::size_t i = is_method ? 1 : 0;
      const Tokens list = all.lists.emplace_back(symbols_.files().parameters_of(*one)).tokens;
      for (const syntax::cpp::Variable& parameter : syntax::cpp::read_parameters(list)) {
        if (i < parameters.size() && all.arguments[i].empty()) all.arguments[i] = parameter.value;
        if (i < parameters.size() && one == &declaration_) all.types[i] = parameter.type;
        ++i;
      }
      const std::vector<TemplateParameter> its = template_of(*one).parameters;
      for (i = 0; i < its.size() && its.size() == all.own.parameters.size(); ++i) {
        Tokens& value = all.own.parameters[i].default_value;
        if (value.empty()) value = its[i].default_value;
      }
    }
    return all;
  }

  /// For `void Class::f() {}`.
  void enter_written_class() {
    Name qualifier = declaration_.head.name;
    qualifier.parts.pop_back();
    const Context outside{
        .file = context_.file,
        .scope = context_.scope.first(context_.scope.size() - qualifier.parts.size()),
        .is_lenient = true};
    const LookupResult lookup =
        Resolver(symbols_.files()).resolve(outside, qualifier, Resolver::Wanted::Types);
    if (lookup.found.empty() || !lookup.found[0]->is(DeclarationKind::Class)) return;
    context_.owner = lookup.found[0];
    class_scope_ = context_.owner->scope;
    class_scope_.push_back(context_.owner->name);
    context_.scope = class_scope_;
  }

  /// A method's specifiers are only on its declaration in the class.
  [[nodiscard]] bool is_declared(bool syntax::cpp::Head::*specifier) const {
    if (declaration_.parent != nullptr) return declaration_.head.*specifier;
    return std::ranges::any_of(context_.owner->members, [&](const Declaration* member) {
      return member->name == declaration_.name && member->head.*specifier;
    });
  }

  void read_parameters(Tokens list) {
    const std::vector<syntax::cpp::Variable> variables = syntax::cpp::read_parameters(list);
    parameters.reserve(variables.size() + 1);
    if (is_method) {
      parameters.push_back({.name = "this", .where = where, .type = {.is_pointer = true}});
    }
    for (const syntax::cpp::Variable& variable : variables) {
      is_disguised =
          is_disguised || variable.is_hidden || parameters.size() == most_function_parameters;
      if (parameters.size() == most_function_parameters) return;
      Parameter& parameter = parameters.emplace_back();
      parameter.type = declared_type(symbols_.files(), context_, variable.type);
      parameter.where = variable.name != nullptr ? variable.name->where() : parameter.type.where;
      parameter.has_default = variable.has_default;
      if (variable.name != nullptr) parameter.name = variable.name->text;
      if (variable.is_pack) parameter.kind = Parameter::Kind::Rest;
      if (variable.is_array) parameter.type.resolved += '*';
      if (variable.is_array) parameter.type.is_pointer = true;
    }
  }

  const Symbols& symbols_;
  const Declaration& declaration_;
  std::unique_ptr<Lambda> lambda_;
  Path class_scope_;
  Context context_;
  support::Derived<Defaults> defaults_;
};

}  // namespace

Template template_of(const Declaration& declaration) {
  return {read_template_parameters(declaration.head.template_list),
          split_at_commas(declaration.head.template_arguments, syntax::cpp::Angles::Nest)};
}

Branches branches_of(const std::vector<syntax::cpp::Assumption>& assumptions) {
  Branches branches;
  for (const auto [condition, is_negated] : assumptions)
    branches.push_back({condition, is_negated ? 1U : 0U});
  return recorded_branches(branches);
}

std::unique_ptr<Function> make_function(const Symbols& symbols, const Declaration& declaration) {
  return std::make_unique<DeclaredFunction>(symbols, declaration);
}

std::unique_ptr<Function> make_lambda(const Symbols& symbols, const Context& context,
                                      Tokens tokens) {
  auto lambda = std::make_unique<Lambda>();
  Declaration& declaration = lambda->declaration;
  for (Token token : tokens) {
    if (token.is_string() || token.is_word()) token.text = lambda->texts.emplace_front(token.text);
    declaration.tokens.push_back(token);
  }
  tokens = declaration.tokens;
  std::size_t position = after_group(tokens, 0);
  declaration.head.where = tokens[0].where();
  if (position + 1 < tokens.size() && tokens[position].is("(")) {
    const std::size_t end = after_group(tokens, position);
    declaration.head.parameters = tokens.subspan(position + 1, end - position - 2);
    position = end;
  }
  const auto is = [](std::string_view text) {
    return [text](const Token& token) { return token.is(text); };
  };
  const Tokens rest = tokens.subspan(position);
  const auto open = std::ranges::find_if(rest, is("{"));
  const auto arrow = std::find_if(rest.begin(), open, is("->"));
  if (open == rest.end() || !tokens.back().is("}") || rest[0].is("<")) return nullptr;
  if (arrow != open) declaration.head.type = Tokens(arrow + 1, open);
  declaration.head.kind = DeclarationKind::Function;
  declaration.made_body.assign(open, rest.end());
  declaration.name = "lambda";
  declaration.scope.assign(context.scope.begin(), context.scope.end());
  declaration.file = context.file;
  declaration.is_definition = true;
  return std::make_unique<DeclaredFunction>(symbols, declaration, std::move(lambda));
}

}  // namespace schemacheck::semantic::cpp
