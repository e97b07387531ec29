#include <algorithm>
#include <string>
#include <vector>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "ir/text.hpp"
#include "semantic/cpp/symbols.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::fuzz {
namespace {

using syntax::cpp::Declaration;

void require_in_file(support::Location place, const workspace::Workspace& files) {
  require(place.file < files.count(), "a place is in a file of the project");
  require_span(place.span, files.text(place.file), "a C++ declaration");
}

void require_function(const semantic::cpp::Function& function, const workspace::Workspace& files) {
  require_in_file(function.where, files);
  for (const semantic::Parameter& parameter : function.parameters)
    require_in_file(parameter.where, files);
  const std::optional<syntax::cpp::Expansion> body = function.body_tokens();
  if (!body) return;
  int open_conditionals = 0;
  for (const syntax::cpp::Token& token : body->tokens) {
    require_in_file(token.where(), files);
    open_conditionals += int{token.kind == syntax::cpp::TokenKind::If};
    require(!token.is_edge() || open_conditionals > 0, "an edge is inside a conditional");
    open_conditionals -= int{token.kind == syntax::cpp::TokenKind::EndIf};
  }
  require(open_conditionals == 0, "a body's conditionals are closed");
  static const support::Clock clock;
  const ir::Body* lowered = ir::body_of(clock, function);
  if (lowered != nullptr) require(verify(*lowered).empty(), "a body keeps the rules of the IR");
}

}  // namespace

/// Reaches every declaration, and not only those that a registration names. Whatever a file's
/// letter, it is C++ here, and the others can include it as `0.h`, `1.h` and so on.
void check_cpp(std::string_view input) {
  take_variant(input);
  std::vector<workspace::Input> inputs = files_of(input);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].file = {std::to_string(i) + ".h", support::Language::Cpp};
  }
  const workspace::Workspace workspace(std::move(inputs), UINT32_MAX);
  const semantic::cpp::Files files(workspace);
  const semantic::cpp::Symbols symbols(files);
  for (const support::FileId file : workspace.files()) {
    for (const Declaration& declaration : files.outline(file).declarations) {
      if (declaration.is(semantic::cpp::DeclarationKind::Function)) {
        require_function(*symbols.function(declaration), workspace);
      } else if (declaration.is(semantic::cpp::DeclarationKind::Class)) {
        for (const auto& field : symbols.type(declaration)->fields())
          require_in_file(field.where, workspace);
      }
      static_cast<void>(
          symbols.look_up(semantic::cpp::context_in(declaration), declaration.head.name));
    }
  }
}

}  // namespace schemacheck::fuzz
