#include "analysis/metadata/description.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analysis/calls.hpp"
#include "analysis/metadata/outcomes.hpp"
#include "analysis/metadata/printer.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr std::size_t line_width = 88;
constexpr std::size_t longest_line = 200;  // nobody would keep a longer one

std::optional<TensorProfile> profile_of(const Phrase& all, std::size_t result, std::size_t count) {
  if (count > 1 && all.parts.size() != count) return std::nullopt;
  const Phrase& tensor = count > 1 ? all.parts[result] : all;
  if (!tensor.is(Phrase::Sort::Tensor)) return std::nullopt;
  const auto known = [](const Phrase& one) {
    return one.is_whole() && one.text.size() <= longest_line ? one.text : "";
  };
  const Phrase layout = tensor.part(Phrase::Layout);
  const Phrase shape = tensor.part(Phrase::Shape);
  TensorProfile profile{known(tensor.part(Phrase::Dtype)), known(tensor.part(Phrase::Device)),
                        shape.is_written_out && shape.text.find("*?") == std::string::npos
                            ? shape.text
                            : known(shape),
                        known(layout)};
  if (layout.is(Phrase::Sort::Tensor) && layout.is_whole())
    profile.strides = "like " + layout.at(Phrase::Atom);
  if (!layout.is_whole()) profile.strides = known(member(tensor, "stride()", Phrase::Sort::List));
  return profile == TensorProfile() ? std::nullopt : std::optional(profile);
}

/// Whether a tensor that the function makes is more than one of its results, which a fake that
/// spells out each result would not show.
bool repeats_a_tensor(const Graph& graph) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].op != Op::Return || graph[graph[id].operands[0]].op != Op::List) continue;
    std::set<NodeId> seen;
    for (NodeId item : graph[graph[id].operands[0]].operands) {
      if (graph[item].op == Op::HandedOver) item = graph[item].operands[0];
      if (graph[item].op == Op::Call && !seen.insert(item).second) return true;
    }
  }
  return false;
}

/// Says whether the value has the form that the schema declares.
bool write_return(std::string& lines, const Phrase& value, const Schema& schema,
                  std::size_t indent) {
  const auto line = [&](std::size_t more, std::string_view text) {
    lines += fmt::format("{:{}}{}\n", "", indent + more, text.size() <= longest_line ? text : "?");
  };
  if (value.level == Phrase::Conditional) {
    line(0, fmt::format("if {}:", value.arms[0].text));
    return write_return(lines, value.arms[1], schema, indent + 4) &&
           write_return(lines, value.arms[2], schema, indent);
  }
  const Range<Argument> returns = schema.returns();
  const bool is_list = returns.size() == 1 && returns[0].type().kind() == TypeKind::List;
  const bool has_items = is_list || returns.size() > 1;
  if (has_items && (!value.is_written_out || (!is_list && value.parts.size() != returns.size())))
    return false;
  const Phrases items = has_items ? Phrases(value.parts) : Phrases(&value, 1);
  for (std::size_t at = 0; at < items.size(); ++at) {
    const Argument declared = returns[is_list ? 0 : at];
    const bool is_tensor = items[at].is(Phrase::Sort::Tensor) || items[at].is(Phrase::Sort::None);
    if (holds_tensors(declared.type()) != is_tensor || (declared.alias() && items[at].is_new))
      return false;
  }
  std::string text = is_list ? fmt::format("[{}]", joined(items)) : joined(items);
  if (indent + text.size() + 7 <= line_width) return line(0, "return " + text), true;
  if (has_items) {
    line(0, is_list ? "return [" : "return (");
    for (const Phrase& item : items) line(4, item.text + ',');
    return line(0, is_list ? "]" : ")"), true;
  }
  for (const auto& [part, name, before] : {std::tuple(Phrase::Shape, "shape", "empty("),
                                           std::tuple(Phrase::Dtype, "dtype", "dtype=")}) {
    const std::string long_part = value.part(part).text;
    const std::size_t at = text.find(before + long_part);
    if (!value.is_new || long_part.size() < line_width / 4 || at == std::string::npos ||
        std::ranges::count(schema.arguments(), name, &Argument::name) > 0)
      continue;
    line(0, fmt::format("{} = {}", name, long_part));
    text.replace(at + std::string_view(before).size(), long_part.size(), name);
  }
  return line(0, "return " + text), true;
}

}  // namespace

Description describe_results(const Environment& environment, const Pairing& pairing,
                             std::span<const std::string> names) {
  const Schema& schema = pairing.schema;
  const std::size_t count = schema.returns().size();
  Description found{.kernel = std::vector<std::optional<TensorProfile>>(count)};
  found.fake = found.kernel;
  // The analysis takes a list of tensors for one of two.
  const auto is_tensor_list = [](Argument one) {
    const Type type =
        one.type().kind() == TypeKind::Optional ? one.type().elements().front() : one.type();
    return type.kind() == TypeKind::List && holds_tensors(type);
  };
  if (count == 0 || pairing.backends.size() + pairing.fakes.size() == 0 ||
      names.size() > Graph::max_arguments ||
      std::ranges::any_of(schema.arguments(), is_tensor_list))
    return found;
  Outcomes outcomes(environment, schema);
  const auto print = [&](std::span<const Kernel> functions) {
    return Printer(outcomes.graph, schema, names).print(outcomes.follow(functions).value);
  };
  Phrase kernel{Phrase::Sort::Raises};
  for (const Backend& backend : pairing.backends)
    kernel = conditional({}, kernel, print({&backend.kernel, 1}));
  if (!kernel.is_whole() || repeats_a_tensor(outcomes.graph) ||
      !write_return(found.body, kernel, schema, 4) || found.body.find('?') != std::string::npos)
    found.body.clear();
  const Phrase fake = pairing.fakes.empty() ? Phrase() : print(pairing.fakes);
  for (std::size_t result = 0; result < count; ++result) {
    found.kernel[result] = profile_of(kernel, result, count);
    found.fake[result] = profile_of(fake, result, count);
  }
  return found;
}

}  // namespace schemacheck::analysis::metadata
