#include <string>

#include <fmt/format.h>

#include <schemacheck/parse.hpp>

#include "analysis/conduct.hpp"
#include "analysis/memory.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "ir/text.hpp"
#include "semantic/cpp/symbols.hpp"
#include "semantic/python/modules.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::fuzz {
namespace {

using analysis::Written;

constexpr std::string_view cpp_form =
    "{}\nTensor run(Tensor out, Tensor x, Tensor y, bool flag, Tensor spare) {{ out.zero_(); "
    "{}\n}}";
constexpr std::string_view python_form =
    "import torch, triton, triton.language as tl\n{}\n"
    "def run(out, x, y, flag, spare):\n out.zero_()\n {}\n";

const Schema& schema_of_kernel() {
  static const Schema schema =
      *parse("run(Tensor! out, Tensor x, Tensor y, bool flag, Tensor spare) -> Tensor");
  return schema;
}

/// Any operator that a body calls is the kernel's own.
struct OneOperator final : analysis::Linker {
  analysis::Implementation op{schema_of_kernel()};

  [[nodiscard]] std::vector<analysis::Implementation> operators(
      support::FileId /*file*/, const semantic::OperatorName& /*name*/) const override {
    return {op};
  }
  [[nodiscard]] ir::Functions exported(support::FileId /*file*/,
                                       std::string_view /*dotted_name*/) const override {
    return {};
  }
};

void require_trail(const analysis::Trail& trail, std::string_view text) {
  for (const auto& [where, message] : trail.steps) {
    require_span(where.span, text, message);
    require(!message.empty(), "a step of a trail says what happens");
  }
}

void require_effects(const semantic::Function& kernel, const workspace::Workspace& files,
                     bool is_intact) {
  static const models::Models models({});
  const ir::Body* body = ir::body_of(files.clock(), kernel);
  if (body == nullptr || kernel.parameters.size() != schema_of_kernel().arguments().size()) return;
  require(verify(*body).empty(), "a body keeps the rules of the IR");
  OneOperator linker;
  linker.op.kernels = {{&kernel}};
  const analysis::Environment environment{files.clock(), models, linker};
  static_cast<void>(conduct_of(environment, linker.op));
  const analysis::Effects effects = effects_of(environment, linker.op, false);
  for (const auto& argument : effects.arguments) {
    require(argument.written != Written::Yes || !argument.trail.steps.empty(),
            "a write has a trail");
    require_trail(argument.trail, files.text(0));
  }
  for (const auto& alias : effects.aliases) require_trail(alias.trail, files.text(0));

  if (!is_intact) return;
  require(effects.arguments.front().written != Written::No, "a plain write is not overlooked");
  require(effects.arguments.back().written != Written::Yes,
          "a tensor that no statement names is not written");
}

void require_cpp_effects(const workspace::Workspace& workspace, bool is_intact) {
  const semantic::cpp::Files files(workspace);
  const semantic::cpp::Symbols symbols(files);
  for (const syntax::cpp::Declaration* declaration : files.outline(0).named("run")) {
    if (!declaration->is(semantic::cpp::DeclarationKind::Function)) continue;
    // A bracket that is left open before the kernel can make a later block its body.
    const bool has_own_body = declaration->body.in(workspace.text(0)).starts_with("{ out.zero_();");
    require_effects(*symbols.function(*declaration), workspace, is_intact && has_own_body);
  }
}

void require_python_effects(const workspace::Workspace& workspace, bool is_intact) {
  const semantic::python::Modules modules(workspace);
  const semantic::python::Module& module = modules.module(0);
  for (const semantic::python::Syntax statement : module.tree().root().children()) {
    if (!statement.is(semantic::python::Kind::Def)) continue;
    const semantic::Function& function = module.function(statement);
    if (function.name == "run") require_effects(function, workspace, is_intact);
  }
}

}  // namespace

/// The input is what precedes a kernel, a form feed, and the kernel's statements. An even variant
/// is C++, and an odd one Python.
void check_bodies(std::string_view input) {
  const bool is_cpp = take_variant(input) % 2 == 0;
  const std::size_t cut = input.find('\f');
  const std::string_view before = cut == std::string_view::npos ? "" : input.substr(0, cut);
  const std::string_view statements = input.substr(cut + 1);
  const std::string text = is_cpp ? "\fc" + fmt::format(cpp_form, before, statements)
                                  : "\fp" + fmt::format(python_form, before, statements);
  const workspace::Workspace workspace(files_of(text), UINT32_MAX);
  // The input could redefine the kernel's first statement, or name its last parameter.
  const auto has = [&](std::string_view word) { return input.find(word) != std::string::npos; };
  const bool is_intact = !has("#") && !has("run") && !has("spare");
  (is_cpp ? require_cpp_effects : require_python_effects)(workspace, is_intact);
}

}  // namespace schemacheck::fuzz
