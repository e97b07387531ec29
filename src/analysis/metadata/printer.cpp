#include "analysis/metadata/printer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/format.h>

namespace schemacheck::analysis::metadata {
namespace {

using Is = Phrase::Sort;
using models::Function;

constexpr int max_rank_tests = 2;
constexpr std::size_t max_nested_tests = 32;

bool mentions(const models::Formula& formula, std::size_t parameter) {
  return (formula.function == Function::Parameter && formula.number == std::int64_t(parameter)) ||
         std::ranges::any_of(formula.operands,
                             [&](const auto& one) { return mentions(one, parameter); });
}

/// Gives the parts what the arguments of a factory say, by their types. A later one wins.
std::vector<Phrase> with_options(std::vector<Phrase> parts, Phrases arguments) {
  std::vector<Phrase> sizes;
  const auto set = [&](Phrase::Part part, const Phrase& value) {
    if (value.is(Is::None)) return;
    Phrase present = value;
    present.is_optional = false;
    parts[part] = !value.is_optional ? value
                  : parts[part].is(Is::None)
                      ? Phrase()
                      : conditional(operation_phrase(ir::Operator::Is, {{value, none_phrase()}}),
                                    parts[part], present);
  };
  for (const Phrase& one : arguments) {
    if (one.is(Is::Unknown)) {
      // The first is the sizes. A later one may be another size, or options.
      if (!sizes.empty() || !parts[Phrase::Shape].is(Is::None))
        std::fill_n(parts.begin(), Phrase::Shape, Phrase());
      sizes.push_back(splat(one));
    }
    if (one.is(Is::Integer) || one.is(Is::Splat)) sizes.push_back(one);
    if (one.is(Is::List)) sizes.push_back(splat(one));
    if (one.is(Is::Text)) set(Phrase::Device, {});
    if (one.sort >= Is::Dtype && one.sort <= Is::Format)
      set(static_cast<Phrase::Part>(int(one.sort) - int(Is::Dtype)), one);
    for (const Phrase::Part part : {Phrase::Dtype, Phrase::Device, Phrase::Layout}) {
      if (one.is(Is::Options) || (one.is(Is::Tensor) && part != Phrase::Layout))
        set(part, one.part(part));
    }
  }
  if (!sizes.empty()) parts[Phrase::Shape] = list_phrase(sizes);
  return parts;
}

/// Whether a size of a view cannot be the -1 that stands for the rest.
bool is_fixed(const Phrase& size) {
  return size.constant()
             ? size.constant() >= 0
             : size.text.find(".shape") != std::string::npos && size.level != Phrase::Conditional;
}

std::vector<Phrase> no_parts() { return std::vector(4, none_phrase()); }

Phrase options_phrase(Phrase::Part part, const Phrase& value) {
  Phrase options{Is::Options, "?", Phrase::Atom, no_parts()};
  options.parts[part] = value.sort >= Is::Options ? value.part(part) : value;
  return options;
}

Phrase like(const Phrase& tensor, Phrases options) {
  const Phrase own = tensor.part(Phrase::Layout);
  const Phrase layout = own.is(Is::Format) || (own.is(Is::Tensor) && tensor.is_new) ? own : tensor;
  std::vector<Phrase> parts = with_options(
      {tensor.part(Phrase::Dtype), tensor.part(Phrase::Device), layout, tensor.part(Phrase::Shape)},
      options);
  if (parts[Phrase::Layout].text == "torch.preserve_format") parts[Phrase::Layout] = layout;
  parts[Phrase::Shape] = tensor.part(Phrase::Shape);
  return allocation(std::move(parts));
}

/// An argument stays itself where nothing changes, so only a new tensor becomes an allocation.
Phrase converted(const Phrase& tensor, Phrases options, bool is_contiguous) {
  const std::vector<Phrase> wanted = with_options(no_parts(), options);
  if (!tensor.is(Is::Tensor) || !wanted[Phrase::Layout].is(Is::None)) return {};
  const Phrase format{Is::Format, std::string(contiguous_format)};
  if (is_contiguous && tensor.part(Phrase::Layout).text == format.text) return tensor;
  if (tensor.is_new && (is_contiguous || !tensor.part(Phrase::Layout).is(Is::List)))
    return like(tensor, is_contiguous ? Phrases(&format, 1) : options);
  std::vector<Phrase> given;
  for (const Phrase::Part part : {Phrase::Device, Phrase::Dtype}) {
    if (!wanted[part].is(Is::None) && wanted[part].text != tensor.part(part).text)
      given.push_back(wanted[part]);
  }
  if (given.empty() && !is_contiguous) return tensor;
  Phrase result = member(
      tensor, is_contiguous ? "contiguous()" : fmt::format("to({})", joined(given)), Is::Tensor);
  result.parts = with_options(tensor.parts, options);
  result.parts[Phrase::Layout] = is_contiguous ? format : Phrase();
  return result;
}

/// The call as Python spells it. Fake tensors then give what real ones do.
Phrase repeated_call(const Node& node, Phrases arguments) {
  std::string_view name = node.name.substr(node.name.find_last_of(".:") + 1);
  for (const std::string_view suffix : {"_symint", "_"})
    name.remove_suffix(name.ends_with(suffix) ? suffix.size() : 0);
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  static constexpr std::array infixed{"add",    "sub", "mul",
                                      "matmul", "",    "div"};  // as in `Operator`
  if (const auto sign = std::ranges::find(infixed, name); sign != infixed.end() && !name.empty())
    return operation_phrase(ir::Operator(sign - infixed.begin()), arguments.first(2));
  std::vector<Phrase> given;
  bool has_gap = false;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const models::Parameter& parameter = node.model->parameters[at];
    const Phrase& one = arguments[at];
    const bool is_left_out =
        parameter.default_text && (one.text == *parameter.default_text || one.is(Is::None) ||
                                   !mentions(*node.model->metadata, at));
    has_gap |= is_left_out;
    if (parameter.is_variadic && one.is_written_out) {
      given.insert(given.end(), one.parts.begin(), one.parts.end());
    } else if (!is_left_out) {
      const bool is_named =
          has_gap || one.is(Is::Flag) || (parameter.default_text && one.is(Is::Dtype));
      has_gap |= is_named;
      given.push_back(is_named ? Phrase{one.sort, parameter.name + '=' + one.text} : one);
    }
  }
  if (name.empty() || name.starts_with('_') || name.starts_with("linalg_") || given.empty())
    return {};
  if (is_among({"T", "mT"})) return tensor_phrase(member(given[0], name, Is::Tensor).text);
  const bool is_view = node.model->metadata->function >= Function::View;
  const bool is_method = given[0].is(Is::Tensor) &&
                         (is_view || node.name.find_first_of(".:") == std::string_view::npos);
  const std::string function =
      node.name.starts_with("torch.") && node.name.find(':') == std::string_view::npos
          ? std::string(node.name)
          : fmt::format("torch.{}{}", is_among({"linear", "pad"}) ? "nn.functional." : "", name);
  if (is_among({"default", "Tensor", "Scalar", "int", "dim"})) return {};  // an overload's name
  Phrase result = tensor_phrase(
      is_method ? member(given[0], fmt::format("{}({})", name, joined(Phrases(given).subspan(1))),
                         Is::Tensor)
                      .text
                : fmt::format("{}({})", function, joined(given)));
  // Only `view` can give the same memory another dtype.
  for (const Phrase::Part part : {Phrase::Dtype, Phrase::Device}) {
    if (result.is(Is::Tensor) && node.model->metadata->function >
                                     (part == Phrase::Dtype ? Function::View : Function::Resized))
      result.parts[part] = given[0].part(part);
  }
  return result;
}

}  // namespace

Phrase Printer::print(NodeId id) {
  const Node& node = graph_[id];
  if (++steps_ > max_steps) return {};
  if (const auto known = assumed_.find(id); known != assumed_.end())
    return flag_phrase(known->second);
  switch (node.op) {
    case Op::None: return none_phrase();
    case Op::Bool: return flag_phrase(node.number != 0);
    case Op::Integer: return number_phrase(node.number);
    case Op::Real: {
      const auto real = std::bit_cast<double>(node.number);
      return std::isfinite(real) ? Phrase{Is::Real, fmt::format("{:#}", real), Phrase::Sign}
                                 : Phrase();
    }
    case Op::Word: return word(graph_.text(Word(node.number)));
    case Op::Ellipsis: return {Is::Text, "..."};
    case Op::Argument: return argument(node.number);
    case Op::If: {
      NodeId open = 0;
      const std::optional<bool> answer = holds(id, open);
      return answer ? flag_phrase(*answer) : split(open, id);
    }
    case Op::Choice: return choose(id);
    default: break;
  }
  std::vector<Phrase> operands;
  for (const NodeId operand : node.operands) {
    if (operands.emplace_back(print(operand)).is(Is::Raises)) return operands.back();
  }
  switch (node.op) {
    case Op::List: return list_phrase(operands);
    case Op::Keyword:
      if (node.name == "*") return splat(operands[0]);
      if (node.name == "size" || node.name == "shape" || node.name == "dims") return operands[0];
      if (node.name == "dtype") return options_phrase(Phrase::Dtype, operands[0]);
      if (node.name == "device") return options_phrase(Phrase::Device, operands[0]);
      if (node.name == "memory_format") return options_phrase(Phrase::Layout, operands[0]);
      return operands[0].text == "False" || operands[0].is(Is::None) || node.name == "non_blocking"
                 ? none_phrase()
                 : Phrase();
    case Op::Operation: return operation_phrase(static_cast<ir::Operator>(node.number), operands);
    case Op::Call: return apply(*node.model->metadata, {node, operands});
    // Other code may resize an empty tensor.
    case Op::HandedOver:
      return operands[0].part(Phrase::Shape).text == "(0,)" ? Phrase() : operands[0];
    case Op::Return: return operands[0];
    default: return {node.number == 1 && node.op == Op::Unknown ? Is::Integer : Is::Unknown};
  }
}

Phrase Printer::argument(std::int64_t position) const {
  Type type = schema_.arguments()[position].type();
  const bool is_optional = type.kind() == TypeKind::Optional;
  if (is_optional) type = type.elements().front();
  const std::string& name = names_[position];
  switch (type.kind()) {
    case TypeKind::Tensor: return tensor_phrase(name);
    case TypeKind::Int:
    case TypeKind::SymInt: return {Is::Integer, name};
    case TypeKind::Float:
    case TypeKind::Scalar: return {Is::Real, name};
    case TypeKind::Bool: return {Is::Flag, name};
    case TypeKind::Str: return {Is::Text, name};
    case TypeKind::ScalarType: return {Is::Dtype, name};
    case TypeKind::Device: return {Is::Device, name};
    case TypeKind::List: {
      const TypeKind element = type.elements().front().kind();
      return element == TypeKind::Int || element == TypeKind::SymInt ? Phrase{Is::List, name}
                                                                     : Phrase();
    }
    default: return {};
  }
}

Phrase Printer::word(std::string_view text) const {
  const auto known = Word(std::ranges::find(known_words(), text) - known_words().begin());
  if (known == Word::Strided) return none_phrase();
  if (is_dtype(known) || is_format(known))
    return {is_dtype(known) ? Is::Dtype : Is::Format, fmt::format("torch.{}", text)};
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (known == Word::PrivateUse || !std::ranges::all_of(text, is_plain)) return {};
  return {is_device(known) ? Is::Device : Is::Text, fmt::format("\"{}\"", text)};
}

std::optional<bool> Printer::holds(NodeId condition, NodeId& open) {
  const Node& node = graph_[condition];
  if (node.op == Op::Bool) return node.number != 0;
  if (const auto known = assumed_.find(condition); known != assumed_.end()) return known->second;
  if (node.op != Op::If || ++steps_ > max_steps) return open = condition, std::nullopt;
  if (const std::optional<bool> test = holds(node.operands[0], open))
    return holds(node.operands[*test ? 1 : 2], open);
  // The latest test is at the root, and those below it overwrite `open`.
  const std::optional<bool> then = holds(node.operands[1], open);
  return then && then == holds(node.operands[2], open) ? then : std::nullopt;
}

Phrase Printer::split(NodeId test, NodeId id) {
  if (steps_ > max_steps || assumed_.size() == max_nested_tests) return {};
  const Phrase asked = print(test);
  // A loop over dimensions is followed only to some rank, and shows as one such test after another.
  const bool is_on_rank = asked.text.find(".dim()") != std::string::npos ||
                          asked.text.find("len(") != std::string::npos;
  if (is_on_rank && rank_tests_ == max_rank_tests) return {};
  rank_tests_ += is_on_rank ? 1 : 0;
  std::array<Phrase, 2> arms{{{Is::Raises}, {Is::Raises}}};
  for (const bool answer : {true, false}) {
    assumed_[test] = answer;
    if (asked.text != flag_phrase(!answer).text) arms[answer ? 0 : 1] = print(id);
  }
  assumed_.erase(test);
  rank_tests_ -= is_on_rank ? 1 : 0;
  return conditional(asked, arms[0], arms[1]);
}

Phrase Printer::choose(NodeId id) {
  const Node& node = graph_[id];
  Phrase all{Is::Raises};
  for (std::size_t at = 0; at < node.operands.size(); at += 2) {
    NodeId open = 0;
    const std::optional<bool> is_taken = holds(node.operands[at], open);
    if (!is_taken) return split(open, id);
    if (*is_taken) all = conditional({}, all, print(node.operands[at + 1]));
    if (*is_taken && node.number == 0) break;
  }
  return all;
}

Phrase Printer::apply(const models::Formula& formula, const Application& call) {
  using ir::Operator;
  const Function function = formula.function;
  if (function == Function::Parameter) return call.arguments[formula.number];
  if (function == Function::Integer) return number_phrase(formula.number);
  if (function == Function::Word) return word(formula.word);
  std::vector<Phrase> operands;
  for (const models::Formula& operand : formula.operands) {
    const Phrase one = apply(operand, call);
    const bool is_spread = operand.function == Function::Parameter && one.is_written_out &&
                           call.node.model->parameters[operand.number].is_variadic;
    const Phrases more = is_spread ? one.parts : Phrases(&one, 1);
    operands.insert(operands.end(), more.begin(), more.end());
    // As the first of a factory, it stands for the default dtype.
    if (operand.word == "float32") operands.back().text = default_dtype;
  }
  if (function == Function::Tuple) return list_phrase(operands);
  operands.resize(std::max<std::size_t>(operands.size(), 3), none_phrase());
  const Phrase& first = operands[0];
  const Phrases rest = Phrases(operands).subspan(1);
  const auto of_tensor = [&](std::string_view name, Is sort) {
    return first.is(Is::Tensor) ? member(first, name, sort) : Phrase{sort};
  };
  const auto of_math = [&](std::string_view name) {
    return Phrase{Is::Integer, fmt::format("math.{}({})", name, first.text)};
  };
  const Phrase contiguous{Is::Format, std::string(contiguous_format)};
  // In the order of `Function`.
  static constexpr std::array operators{
      Operator::Add,   Operator::Subtract, Operator::Multiply, Operator::FloorDivide,
      Operator::Equal, Operator::Less,     Operator::Is,       Operator::Not,
      Operator::Item,  Operator::Length,   Operator::Slice,    Operator::ToReal};
  if (function <= Function::Real)
    return operation_phrase(operators[int(function) - int(Function::Add)], operands);
  switch (function) {
    case Function::Ceiling: return of_math("ceil");
    case Function::Floor: return of_math("floor");
    case Function::Product:
      if (first.is_written_out && first.parts.size() == 2)
        return operation_phrase(Operator::Multiply, first.parts);
      if (first.level != Phrase::Atom || !first.text.ends_with(".shape")) return of_math("prod");
      return {Is::Integer, first.text.substr(0, first.text.rfind('.')) + ".numel()"};
    case Function::IsTensor:
      if (first.is(Is::Unknown)) return {};
      if (!first.is_optional) return flag_phrase(first.is(Is::Tensor));
      return operation_phrase(Operator::Not,
                              {{operation_phrase(Operator::Is, {{first, none_phrase()}})}});
    case Function::Sizes: return first.part(Phrase::Shape);
    case Function::Strides: return of_tensor("stride()", Is::List);
    case Function::Dtype:
      if (first.sort >= Is::Options) return first.part(Phrase::Dtype);
      if (first.is(Is::Integer) || first.is(Is::Flag))
        return word(first.is(Is::Flag) ? "bool" : "int64");
      return first.is(Is::Dtype) || first.is(Is::None) ? first : Phrase{Is::Dtype};
    case Function::Device:
      // The formula leaves out the index of a device.
      if (call.arguments.size() > 1 && !call.arguments.back().is(Is::None) &&
          !mentions(*call.node.model->metadata, call.arguments.size() - 1))
        return {Is::Device};
      if (first.sort >= Is::Options) return first.part(Phrase::Device);
      return first.is(Is::Device) || first.is(Is::None) ? first : Phrase{Is::Device};
    case Function::ElementSize:
      return first.is(Is::Dtype) ? member(first, "itemsize", Is::Integer)
                                 : of_tensor("element_size()", Is::Integer);
    case Function::IsFloating: return of_tensor("is_floating_point()", Is::Flag);
    case Function::IsContiguous:
      return rest[0].is(Is::None) ? of_tensor("is_contiguous()", Is::Flag) : Phrase();
    case Function::Options: {
      std::vector<Phrase> parts = with_options(no_parts(), operands);
      if (!parts[Phrase::Shape].is(Is::None)) parts.assign(4, {});
      return {Is::Options, "?", Phrase::Atom, std::move(parts)};
    }
    case Function::Allocate:
      return allocation(
          with_options({none_phrase(), none_phrase(), contiguous, none_phrase()}, operands));
    case Function::Strided:
      if (rest[0].text == "()") operands[1] = {};  // which a formula gives if it cannot tell
      return allocation(
          with_options({none_phrase(), none_phrase(), rest[0], first}, rest.subspan(1)));
    case Function::Like: return like(first, rest);
    case Function::To:
    case Function::Contiguous: return converted(first, rest, function == Function::Contiguous);
    case Function::Sliced: {
      const std::optional<std::int64_t> dim = rest[0].constant();
      if (&formula != &*call.node.model->metadata || !dim || *dim > 4 || *dim < -4) return {};
      std::vector<Phrase> all(*dim < 0 ? -*dim - 1 : *dim, {Is::Slice, ":"});
      all.insert(*dim < 0 ? all.begin() : all.end(), rest[1]);
      if (*dim < 0) all.insert(all.begin(), {Is::Text, "..."});
      return operation_phrase(Operator::Item,
                              {{first, all.size() > 1 ? list_phrase(all) : all[0]}});
    }
    case Function::View:
    case Function::Reshape:
      // A buffer that gets its sizes at the end could have had them from the start.
      if (std::vector<Phrase> parts = with_options(no_parts(), rest);
          first.is_new && first.part(Phrase::Layout).text == contiguous.text &&
          parts[Phrase::Dtype].is(Is::None) && parts[Phrase::Shape].is_written_out &&
          std::ranges::all_of(parts[Phrase::Shape].parts, is_fixed)) {
        return allocation({first.part(Phrase::Dtype), first.part(Phrase::Device), contiguous,
                           parts[Phrase::Shape]});
      }
      return repeated_call(call.node, call.arguments);
    case Function::Arange:
    case Function::Einsum:
    case Function::ShapedLike:
    case Function::Literal:
    case Function::Chunk:
    case Function::Unbind:
    case Function::Convolve:
    case Function::Split: return {};
    default:
      return function >= Function::Floating && &formula == &*call.node.model->metadata
                 ? repeated_call(call.node, call.arguments)
                 : Phrase();
  }
}

}  // namespace schemacheck::analysis::metadata
