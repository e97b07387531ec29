#include "registration/cpp/callers.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "registration/cpp/expression.hpp"
#include "registration/cpp/kernel.hpp"
#include "semantic/cpp/types.hpp"
#include "support/search.hpp"
#include "syntax/cpp/stream.hpp"
#include "syntax/cpp/variable.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::registration::cpp {
namespace {

using syntax::cpp::Angles;

/// Reads the look-ups in one body, or in what stands between two.
class CallerReader {
 public:
  CallerReader(const Symbols& symbols, Context context, Tokens code, Facts& facts)
      : symbols_(symbols), context_(context), code_(code), facts_(facts) {}

  void read() {
    for (std::size_t at = 0; at + 1 < code_.size(); ++at) {
      if (code_[at].is_any({"findSchemaOrThrow", "findSchema", "findOp", "torch_call_dispatcher",
                            "aoti_torch_call_dispatcher"}) &&
          code_[at + 1].is("(")) {
        read_look_up(at);
      }
    }
  }

 private:
  /// A handle or a stack is looked for this near to the look-up, which keeps the work linear.
  static constexpr std::size_t farthest = 2048;

  static Tokens inside(Tokens code, std::size_t open) {
    const std::size_t end = after_group(code, open);
    return end < open + 2 ? Tokens() : code.subspan(open + 1, end - open - 2);
  }

  void read_look_up(std::size_t at) {
    const Tokens before = code_.first(at).last(std::min(at, farthest));
    const Tokens rest = code_.subspan(at, std::min(code_.size() - at, farthest));
    // These two take the name in braces, and give nothing if the operator is absent.
    const bool is_test = rest[0].is_any({"findSchema", "findOp"});
    Tokens list = inside(rest, 1);
    if (is_test && !list.empty() && list[0].is("{")) list = inside(list, 0);
    const std::vector<Tokens> parts = split_at_commas(list, Angles::Ignore);
    std::optional<MappedText> name =
        parts.size() < 2 ? std::nullopt : text_of(symbols_.files(), context_, parts[0]);
    const std::optional<MappedText> overload =
        name ? text_of(symbols_.files(), context_, parts[1]) : std::nullopt;
    if (!overload || !support::contains(name->text(), "::") ||
        name->text().find_first_of("{.") != std::string::npos)
      return;
    const Location where = name->location();
    name->append_decoded('.' + (overload->text().empty() ? "default" : overload->text()),
                         {where.span.end, where.span.end}, support::Quoting::ReadOnly);
    const Tokens call = rest.first(after_group(rest, 1));
    const auto is_handler = [](const Token& token) { return token.is("catch"); };
    OperatorUse use{.op = {*std::move(name)},
                    .where = location_of(call),
                    .callee = where,
                    .statement = location_of(call),
                    .language = support::Language::Cpp,
                    .is_guarded = is_test,
                    .may_raise = std::ranges::any_of(rest, is_handler)};
    if (!encloses(use.where, where)) use.where = use.statement = where;
    if (parts.size() > 2) {
      read_stack(parts[2], before, use);
    } else {
      read_signature(typed_after(before, rest.subspan(call.size())), use);
    }
    facts_.uses.push_back(std::move(use));
  }

  /// What `typed` is given, right after the look-up or on the variable that keeps its result.
  static Tokens typed_after(Tokens before, Tokens after) {
    std::string_view handle;
    for (std::size_t i = before.size(); i > 1 && !before[i - 1].is_any({";", "{", "}"}); --i) {
      if (before[i - 1].is("=") && !after.empty() && after[0].is(";")) handle = before[i - 2].text;
    }
    for (std::size_t i = 0; i + 3 < after.size() && (i == 0 || !handle.empty()); ++i) {
      if (i > 0 && !after[i - 1].is(handle)) continue;
      const std::size_t method = i + (after[i + 1].is("template") ? 2 : 1);
      if (after[i].is_any({".", "->"}) && after[method].is("typed"))
        return inside(after, method + 1);
      if (after[i].is("=")) break;
    }
    return {};
  }

  void read_signature(Tokens type, OperatorUse& use) {
    if (type.empty() || std::ranges::any_of(type, [](const Token& token) {
          return token.kind >= syntax::cpp::TokenKind::Template;
        }))
      return;
    use.signature_where = location_of(type);
    const std::optional<Reference> named = as_reference(type);
    if (named && named->last().is("decltype") && named->arguments) {
      const std::optional<Reference> function = as_reference(*named->arguments);
      if (!function || function->arguments) return;
      for (const Declaration* one : find_callees(symbols_.files(), context_, function->name).seen)
        use.signatures.push_back(symbols_.function(*one));
      return;
    }
    std::size_t open = 0;
    while (open < type.size() && !type[open].is("("))
      open = type[open].is("<") ? after_group(type, open) : open + 1;
    if (open == 0 || open == type.size() || after_group(type, open) != type.size()) return;
    auto signature = std::make_shared<semantic::Function>();
    signature->where = use.signature_where;
    signature->result = declared_type(symbols_.files(), context_, type.first(open));
    for (const syntax::cpp::Variable& one : syntax::cpp::read_parameters(inside(type, open))) {
      if (one.is_pack || one.is_hidden) return;
      signature->parameters.push_back(
          {.type = declared_type(symbols_.files(), context_, one.type)});
    }
    use.signatures = {signature.get()};
    facts_.own_functions.push_back(std::move(signature));
  }

  /// Counts the values in the braces that declare a stack, as in `StableIValue stack[] = {a, b}`.
  static void read_stack(Tokens argument, Tokens before, OperatorUse& use) {
    if (argument.size() != 1 && (argument.size() != 5 || !argument[2].is("data"))) return;
    const auto latest = std::find_if(before.rbegin(), before.rend(), [&](const Token& token) {
      return token.is(argument[0].text);
    });
    auto at = static_cast<std::size_t>(latest.base() - before.begin());
    if (at < 2 || !before[at - 2].is_any({">", "StableIValue"})) return;
    if (at < before.size() && before[at].is("[")) at = after_group(before, at);
    if (at < before.size() && before[at].is("=")) ++at;
    if (at == before.size() || !before[at].is("{")) return;
    Tokens values = inside(before, at);
    if (!values.empty() && values[0].is("{")) values = inside(values, 0);
    if (values.empty() || std::ranges::any_of(values, &Token::is_edge)) return;
    if (values.back().is(",")) values = values.first(values.size() - 1);
    use.stack_size = split_at_commas(values, Angles::Nest).size();
  }

  const Symbols& symbols_;
  Context context_;
  Tokens code_;
  Facts& facts_;
};

/// Whether the body has `{v.begin(), v.end()}`, which would look like a list of two gradients.
bool has_iterator_pair(const Function& function) {
  const std::optional<syntax::cpp::Expansion> body = function.body_tokens();
  const Tokens tokens = body ? Tokens(body->tokens) : Tokens();
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is_any({"end", "cend", "rend"}) || !tokens[at + 1].is("(")) continue;
    const std::size_t next = after_group(tokens, at + 1);
    if (next < tokens.size() && tokens[next].is("}")) return true;
  }
  return false;
}

}  // namespace

void add_callers(const Symbols& symbols, FileId file, Facts& facts) {
  const Files& files = symbols.files();
  const syntax::cpp::Outline& outline = files.outline(file);
  const std::string_view text = files.snapshot().text(file);
  std::uint32_t begin = 0;
  const auto read_up_to = [&](std::uint32_t end) {
    const Span part{std::exchange(begin, std::max(begin, end)), begin};
    syntax::cpp::Expansion code;
    if (!support::contains_any(part.in(text), look_up_signs) ||
        !expand_body(files.unit(file), part, code))
      return;
    CallerReader(symbols, {.file = file, .scope = outline.scope_at(end - 1)}, code.tokens, facts)
        .read();
  };
  for (const Span block : outline.blocks) {
    read_up_to(block.begin);
    read_up_to(block.end);
  }
  read_up_to(static_cast<std::uint32_t>(text.size()));
}

void add_autograd_functions(const Symbols& symbols, FileId file, Facts& facts) {
  const auto takes_context = [](const Function* one) {
    return !one->parameters.empty() &&
           one->parameters[0].type.resolved.ends_with("AutogradContext*");
  };
  // Each tensor of a `TensorList` is an input of its own.
  const auto may_spread = [](const Parameter& one) {
    const torch::KernelType type = torch::kernel_type(one.type.resolved);
    return one.kind == Parameter::Kind::Rest ||
           (type.name == "ArrayRef" && type.elements[0].is(TypeKind::Tensor));
  };
  for (const Declaration* one : symbols.files().outline(file).named("backward")) {
    if (!one->is(DeclarationKind::Function) || !one->is_definition) continue;
    const Function* const backward = symbols.function(*one);
    if (!takes_context(backward) || backward->owner() == nullptr || has_iterator_pair(*backward))
      continue;
    const std::vector<const Function*> forwards = backward->owner()->methods("forward");
    if (forwards.size() != 1 || !takes_context(forwards[0]) ||
        std::ranges::any_of(forwards[0]->parameters, may_spread))
      continue;
    facts.autograd_functions.push_back(
        {.name = std::string(backward->owner()->name()),
         .forward = forwards[0],
         .backward = backward,
         .required_parameters = static_cast<std::size_t>(
             std::ranges::count_if(forwards[0]->default_arguments(), &Tokens::empty))});
  }
}

}  // namespace schemacheck::registration::cpp
