#include "ir/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include <fmt/format.h>

namespace schemacheck::ir {
namespace {

constexpr std::size_t many = SIZE_MAX;
constexpr std::string_view operators =
    "+ - * @ div / // rem % ** << >> & | ^ == != < <= > >= is in not neg ~";

struct Form {
  std::string_view name;
  std::size_t least = 0;  // operands
  std::size_t most = least;
  std::string_view details{};  // a word for each, where `_` is left out
};

/// In the order of `Op`.
constexpr auto forms =
    std::to_array<Form>({{"constant", 0, 0, "_ _ _ _ _ _"},
                         {"arbitrary", 0, many},
                         {"unknown", 0, many},
                         {"local", 0, 0, "_ _"},
                         {"global", 0, many},
                         {"field", 1},
                         {"method", 2, many, "_ static"},
                         {"index", 1, many},
                         {"slice", 3},
                         {"dereference", 1},
                         {"address", 1},
                         {"", 1, 1, operators},
                         {"", 2, 2, operators},
                         {"and", 2},
                         {"or", 2},
                         {"cast", 1, 1, "_ bool integer word real pointer table optional"},
                         {"", 0, many, "tuple list dict braces array"},
                         {"named", 1},
                         {"spread", 1, 2, "_ keywords pack"},
                         {"call", 1, many, "_ braces base"},
                         {"lambda"},
                         {"declare", 2, 2, "_ reference shared again"},
                         {"assign", 2},
                         {"update", 2, 2, operators},
                         {"if", 3},
                         {"block", 0, many, "_ scope"},
                         {"label"},
                         {"jump"},
                         {"loop", 3, many, "_ after"},
                         {"each", 3, many},
                         {"return", 1},
                         {"raise"},
                         {"try", 3},
                         {"finally", 2}});
static_assert(forms.size() == static_cast<std::size_t>(Op::Finally) + 1);

const Form& form_of(const Node& node) { return forms[static_cast<std::size_t>(node.op)]; }

/// Empty if the detail is out of range.
std::string_view detail_of(const Node& node) {
  std::string_view words = form_of(node).details.empty() ? "_" : form_of(node).details;
  for (std::uint8_t skipped = 0; skipped < node.detail; ++skipped)
    words.remove_prefix(std::min(words.find(' '), words.size() - 1) + 1);
  return words.substr(0, words.find(' '));
}

std::string constant_text(const Node& node) {
  switch (node.as<Literal>()) {
    case Literal::None: return "none";
    case Literal::Bool: return node.number != 0 ? "true" : "false";
    case Literal::Integer: return fmt::to_string(node.number);
    case Literal::Real: return fmt::format("{:#}", std::bit_cast<double>(node.number));
    case Literal::String: return fmt::format("\"{}\"", node.name);
    case Literal::Ellipsis: break;
  }
  return "...";
}

void print(const Node& node, std::size_t indent, std::string& text) {
  const auto out = std::back_inserter(text);
  if (node.op == Op::Constant) return void(text += constant_text(node));
  if (node.op == Op::Local) return void(fmt::format_to(out, "{}%{}", node.name, node.number));
  if (node.op == Op::Arbitrary && node.operands.empty()) return void(text += '?');
  if (node.op == Op::Global && node.operands.empty())
    return void(fmt::format_to(out, "@{}", node.name));
  fmt::format_to(out, "({}", form_of(node).name);
  if (detail_of(node) != "_")
    fmt::format_to(out, "{}{}", text.ends_with('(') ? "" : " ", detail_of(node));
  const bool is_named = node.op == Op::Unknown ||
                        (node.op >= Op::Global && node.op <= Op::Method) || node.op == Op::Named;
  if (is_named && !node.name.empty()) fmt::format_to(out, " `{}`", node.name);
  if (node.op == Op::Lambda || node.op == Op::Label || node.op == Op::Jump ||
      (node.op == Op::Update && node.number != 0))
    fmt::format_to(out, " {}", node.op == Op::Update ? "after" : fmt::to_string(node.number));
  for (const Node* operand : node.operands) {
    text += node.op == Op::Block ? fmt::format("\n{:{}}", "", indent + 2) : " ";
    print(*operand, indent + (node.op == Op::Block ? 2 : 0), text);
  }
  text += ')';
}

/// `ahead` has the labels that a jump may go to.
std::string_view fault_in(const Body& body, const Routine& routine, const Node& node,
                          std::vector<std::int64_t>& ahead) {
  const auto is_below = [&](std::size_t end) {
    return node.number >= 0 && static_cast<std::size_t>(node.number) < end;
  };
  if (node.operands.size() < form_of(node).least || node.operands.size() > form_of(node).most)
    return "a node has a wrong number of operands";
  if (detail_of(node).empty()) return "a detail is out of range";
  if (node.op == Op::Local &&
      (!is_below(body.is_mentioned.size()) || !body.is_mentioned[node.number]))
    return "a variable has no slot";
  if (node.op == Op::Lambda && (node.number == 0 || !is_below(body.routines.size())))
    return "a lambda has no routine";
  if (node.op == Op::Label) return "a label is no statement of a block";
  if (node.op == Op::Jump &&
      (!is_below(routine.label_count) || std::ranges::count(ahead, node.number) != 1))
    return "a jump does not go forward to a label of an enclosing block";
  const bool declares = node.op == Op::Declare || node.op == Op::Each;
  if (declares && node.operand().op != Op::Local && node.operand().op != Op::Aggregate)
    return "what is declared is no variable";
  const auto is_label = [&](const Node* one) {
    return node.op == Op::Block && one->op == Op::Label;
  };
  for (auto one = node.operands.rbegin(); one != node.operands.rend(); ++one) {
    if (is_label(*one)) ahead.push_back((*one)->number);
  }
  for (const Node* operand : node.operands) {
    if (is_label(operand)) {
      ahead.pop_back();
    } else if (const std::string_view fault = fault_in(body, routine, *operand, ahead);
               !fault.empty()) {
      return fault;
    }
  }
  return {};
}

}  // namespace

std::string print(const Body& body) {
  std::string text;
  std::size_t number = 0;
  for (const Routine& routine : body.routines) {
    fmt::format_to(std::back_inserter(text), "routine {}", number++);
    for (const auto* some :
         {&routine.class_parameters, &routine.template_parameters, &routine.parameters}) {
      for (const Parameter& parameter : *some) {
        fmt::format_to(std::back_inserter(text), " {}{}%{}",
                       parameter.passing == Parameter::Passing::Value ? "" : "&", parameter.name,
                       parameter.slot);
        if (parameter.default_value != nullptr) print(*parameter.default_value, 0, text += '=');
      }
    }
    print(*routine.code, 0, text += '\n');
    text += '\n';
  }
  return text;
}

std::string verify(const Body& body) {
  for (const Routine& routine : body.routines) {
    std::vector<std::int64_t> ahead;
    const std::string_view fault = routine.code != nullptr
                                       ? fault_in(body, routine, *routine.code, ahead)
                                       : "a routine has no code";
    if (!fault.empty()) return std::string(fault);
  }
  return {};
}

}  // namespace schemacheck::ir
