#include "ir/cpp/lower.hpp"

#include <algorithm>

#include "ir/cpp/lowering.hpp"

namespace schemacheck::ir::cpp {
namespace {

constexpr int max_depth = 256;
constexpr std::size_t max_tokens_apart = 4096;

Conversion conversion_of(const semantic::DeclaredType& type) {
  return conversion_to(type.resolved, type.is_pointer, type.resolved.ends_with("**"));
}

Parameter template_parameter(Lowering& lowering, const syntax::cpp::TemplateParameter& one) {
  Parameter parameter{.name = one.name};
  if (one.is_pack) parameter.kind = semantic::Parameter::Kind::Rest;
  if (one.default_value.size() == 1)
    parameter.default_value = lowering.lower_tokens(one.default_value);
  parameter.slot = *lowering.scopes.enter({.name = one.name, .is_type = true}).slot;
  return parameter;
}

/// Declares the template parameters and the types of the class.
void enter_class(Lowering& lowering, const semantic::cpp::Class& type) {
  std::vector<Parameter>& parameters = lowering.build.routine().class_parameters;
  const semantic::cpp::Template own = type.own_template();
  for (const auto& one : own.parameters) parameters.push_back(template_parameter(lowering, one));
  // A specialisation takes the arguments that its own list names.
  const std::vector<Parameter> listed =
      own.arguments.empty() ? parameters : std::exchange(parameters, {});
  for (const Tokens argument : own.arguments) {
    const auto named =
        std::ranges::find(listed, argument.size() == 1 ? argument[0].text : " ", &Parameter::name);
    parameters.push_back(named != listed.end() ? *named
                                               : Parameter{.slot = lowering.build.add_slot()});
  }
  if (!parameters.empty())
    std::ranges::copy(type.method_names(), std::back_inserter(lowering.inner_names));
  for (const semantic::cpp::Field& member : type.types()) {
    if (member.type.empty()) {
      lowering.inner_names.push_back(member.name);
      continue;
    }
    lowering.scopes.enter({.name = member.name,
                           .is_type = true,
                           .type = member.type,
                           .declarator = {.is_pointer = member.type.back().is("*")}},
                          nullptr, true);
  }
}

void add_parameters(Lowering& lowering, const semantic::cpp::Function& function) {
  for (const semantic::Parameter& given : function.parameters) {
    const semantic::DeclaredType& type = given.type;
    const bool refers_to_const = type.is_reference && type.is_const && !type.is_pointer;
    const std::size_t position = &given - function.parameters.data();
    Declared declared{.name = given.name,
                      .type = function.parameter_types()[position],
                      .conversion = conversion_of(type)};
    declared.declarator = {.is_pointer = type.is_pointer,
                           .is_pack = given.kind == semantic::Parameter::Kind::Rest,
                           .is_const = type.is_const};
    // The `const` may be inside, as in `optional<const Tensor>&`.
    const bool has_const =
        type.is_const ||
        std::ranges::any_of(declared.type, [](const auto& token) { return token.is("const"); });
    const Tokens default_value = function.default_arguments()[position];
    lowering.build.routine().parameters.push_back(
        {.name = given.name,
         .kind = given.kind,
         .passing = refers_to_const     ? Parameter::Passing::ConstReference
                    : type.is_reference ? Parameter::Passing::Reference
                                        : Parameter::Passing::Value,
         .conversion = conversion_of(type),
         .is_const = type.is_const && (type.is_pointer || type.is_reference),
         .is_mutable = (type.is_pointer || type.is_reference) && !has_const,
         .default_value = default_value.empty() ? nullptr : lowering.lower_tokens(default_value)});
    lowering.build.routine().parameters.back().slot = *lowering.scopes.enter(declared).slot;
  }
}

/// Whether a macro that is out of sight is given one of the project's, as `AT_FORALL_SCALAR_TYPES`
/// is. The code that it then makes may use any variable.
bool hands_macro_on(Tokens tokens) {
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is_expanded || !tokens[at].is_word() || !tokens[at + 1].is_any({")", ","}))
      continue;
    std::size_t open = at - 1;
    while (open > 2 && tokens[open].is(",")) open -= 2;
    if (tokens[open].is("(") && tokens[open - 1].looks_like_macro()) return true;
  }
  return false;
}

}  // namespace

const Node* Lowering::lower(tree::NodeId id) {
  const tree::Node& node = at(id);
  if (depth == max_depth) {
    is_partial = true;
    return Builder::arbitrary();
  }
  ++depth;
  const Node* lowered = node.kind < tree::Kind::Sequence ? lower_expression(*this, node)
                                                         : lower_statement(*this, node);
  --depth;
  return lowered;
}

List Lowering::expressions(Children all) {
  List lowered;
  for (const tree::NodeId id : all) {
    // A macro that is not found may or may not run the statements that it takes.
    const bool is_statement = at(id).kind > tree::Kind::Sequence;
    lowered.push_back(is_statement ? build.when(Builder::arbitrary(), lower(id)) : lower(id));
  }
  return lowered;
}

const Node* Lowering::lower_tokens(Tokens tokens) {
  if (tokens.size() > max_tokens_apart) return Builder::arbitrary();
  std::vector<Token> statement{{.text = "return", .kind = syntax::cpp::TokenKind::Word}};
  statement.insert(statement.end(), tokens.begin(), tokens.end());
  const tree::Tree parsed = tree::parse(std::move(statement), {});
  const tree::Tree* outer = std::exchange(tree, &parsed);
  const Children statements = children(at(parsed.root));
  const bool is_plain =
      statements.size() == 1 && at(statements[0]).kind == tree::Kind::Return &&
      std::ranges::none_of(tokens, [](const Token& token) { return token.is_shared; });
  const Node* lowered =
      is_plain ? expressions(children(at(statements[0])))[0] : Builder::arbitrary();
  tree = outer;
  return lowered;
}

std::unique_ptr<const Body> lower(const support::Clock& clock,
                                  const semantic::cpp::Function& function) {
  std::optional<syntax::cpp::Expansion> expansion = function.body_tokens();
  if (!expansion) return nullptr;
  std::vector<std::string_view> names;
  for (const semantic::Parameter& parameter : function.parameters) names.push_back(parameter.name);
  const bool hides_code = hands_macro_on(expansion->tokens);
  const tree::Tree parsed = tree::parse(std::move(expansion->tokens), names);

  auto body = std::make_unique<CppBody>(clock, &function, nullptr);
  body->texts = std::move(expansion->texts);
  Lowering lowering(*body, &function);
  Builder& build = lowering.build;
  build.begin_routine();
  if (function.owner() != nullptr) enter_class(lowering, *function.owner());
  for (const auto& one : function.own_template().parameters)
    build.routine().template_parameters.push_back(template_parameter(lowering, one));
  add_parameters(lowering, function);
  if (function.is_method && function.owner() != nullptr)
    collect_members(lowering, *function.owner());
  Routine& routine = build.routine();
  routine.result = conversion_of(function.result);
  routine.returns_reference =
      function.result.is_reference || function.result.spelling.starts_with("decltype");
  lowering.tree = &parsed;
  const Node* code = lowering.lower(parsed.root);
  if (lowering.is_partial || parsed.is_partial || expansion->is_cut || hides_code) {
    List reached;
    for (const Parameter& parameter : routine.parameters) {
      // The caller's copy of a value stays as it is, and so do the tests of it.
      const Node* given = build.local(parameter.slot);
      reached.push_back(parameter.passing == Parameter::Passing::Reference
                            ? given
                            : build.add({Op::Cast}, {given}));
    }
    code =
        build.block(List{build.unknown(function.where, "code that was left out", reached), code});
  }
  build.end_routine(code);
  return body;
}

std::unique_ptr<const Body> lower(const support::Clock& clock,
                                  const semantic::cpp::Constant& constant) {
  auto body = std::make_unique<CppBody>(clock, nullptr, &constant);
  Lowering lowering(*body, nullptr);
  Builder& build = lowering.build;
  build.begin_routine();
  const auto is_real = [](const Token& word) { return word.is_any({"float", "double"}); };
  if (std::ranges::any_of(constant.type, is_real)) build.routine().result = Conversion::Real;
  const Node* value = !constant.is_enumerator ? lowering.lower_tokens(constant.initialiser)
                      : constant.value        ? build.constant(Literal::Integer, *constant.value)
                                              : Builder::arbitrary();
  build.end_routine(build.add({Op::Return}, {value}));
  return body;
}

std::unique_ptr<const Body> lower(const support::Clock& clock, const semantic::cpp::Class& type,
                                  std::string_view member) {
  std::vector<semantic::cpp::Field> members = type.fields();
  std::ranges::copy(type.types(), std::back_inserter(members));
  const auto found = std::ranges::find(members, member, &semantic::cpp::Field::name);
  if (found == members.end()) return nullptr;
  auto body = std::make_unique<CppBody>(clock, nullptr, nullptr, &type);
  Lowering lowering(*body, nullptr);
  lowering.build.begin_routine();
  if (type.outer() != nullptr && type.own_template().parameters.empty())
    enter_class(lowering, *type.outer());
  enter_class(lowering, type);
  const Token name{.text = found->name, .kind = syntax::cpp::TokenKind::Word};
  const Node* value =
      lower_global(lowering, found->type.empty() ? Tokens(&name, 1) : found->type, name);
  lowering.build.end_routine(lowering.build.add({Op::Return}, {value}));
  return body;
}

}  // namespace schemacheck::ir::cpp
