#include <algorithm>
#include <charconv>
#include <string>

#include "ir/cpp/lowering.hpp"

namespace schemacheck::ir::cpp {
namespace {

/// What the PTX instructions of one `asm` do with its operands.
struct MemoryUse {
  std::vector<std::size_t> stored_through;
  bool is_understood = true;
};

bool has_opcode(std::string_view instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::any_of(opcodes, [&](std::string_view opcode) {
    for (std::size_t at = instruction.find(opcode); at != std::string_view::npos;
         at = instruction.find(opcode, at + 1)) {
      // `\n` and `\t` are still escapes here.
      if (at == 0 ||
          std::string_view(" \t{.\"").find(instruction[at - 1]) != std::string_view::npos ||
          (at > 1 && instruction[at - 2] == '\\')) {
        return true;
      }
    }
    return false;
  });
}

/// The first address of a store, an atomic or a copy is its destination.
MemoryUse memory_use(std::string_view text) {
  MemoryUse use{.stored_through = {}, .is_understood = text.find("[%") != std::string_view::npos};
  while (!text.empty()) {
    const std::string_view instruction = text.substr(0, text.find(';'));
    text.remove_prefix(std::min(instruction.size() + 1, text.size()));
    const std::size_t address = instruction.find('[');
    if (address == std::string_view::npos || has_opcode(instruction, {"ld.", "ldu.", "prefetch"}))
      continue;
    const std::string_view digits = instruction.substr(std::min(address + 2, instruction.size()));
    std::size_t operand = 0;
    if (has_opcode(instruction, {"st.", "red.", "atom.", "cp."}) &&
        instruction.substr(address).starts_with("[%") &&
        std::from_chars(digits.data(), digits.data() + digits.size(), operand).ec == std::errc()) {
      use.stored_through.push_back(operand);
    } else {
      use.is_understood = false;
    }
  }
  return use;
}

}  // namespace

const Node* lower_assembly(Lowering& lowering, const tree::Node& node) {
  Builder& build = lowering.build;
  const Location where = node.token->where();
  std::string text;
  for (const Token& token : node.spelling) text += token.text;
  const MemoryUse use = memory_use(text);
  List operands = lowering.expressions(lowering.children(node));
  for (const std::size_t index : use.stored_through) {
    if (index >= operands.size()) continue;
    operands[index] = build.assign(where, build.add({Op::Dereference, 0, where}, {operands[index]}),
                                   build.arbitrary());
  }
  if (use.is_understood) return build.add({Op::Arbitrary}, operands);
  // The operands are passed by value, so only an address can lead to a store.
  for (const Node*& operand : operands)
    operand = build.add({Op::Cast, detail(Conversion::None), where}, {operand});
  return build.unknown(where, "inline assembly", operands);
}

}  // namespace schemacheck::ir::cpp
