#include "torch/hints.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "torch/hints_types.hpp"

namespace schemacheck::torch {
namespace {

constexpr TorchVersion text_defaults{2, 5};
constexpr TorchVersion unknown_mutation{2, 5};  // before it, a string is a collection of letters
constexpr TorchVersion nested_single_result{2, 8};

using HintPart = HintPlace::Part;
using Passing = HintedParameter::Passing;

std::string with_write_mark(std::string_view type, std::size_t index) {
  return fmt::format("Tensor(a{}!){}", index, type.substr(std::string_view("Tensor").size()));
}

std::string default_text(const Default& value) {
  return value.kind == Default::Kind::String ? fmt::format("\"{}\"", value.text) : value.text;
}

bool mutates_everything(const HintedSignature& signature) {
  return signature.is_mutated_a_string && signature.mutated.front() == "unknown";
}

/// Where `mutates_args` names the parameter.
std::optional<std::size_t> mutated_position(const HintedSignature& signature,
                                            std::string_view name) {
  for (std::size_t index = 0; index < signature.mutated.size(); ++index) {
    const std::string& entry = signature.mutated[index];
    if (signature.is_mutated_a_string ? entry.find(name) != std::string::npos : entry == name) {
      return index;
    }
  }
  return std::nullopt;
}

/// Joins the types of a function's parameters and results to a schema.
std::vector<SchemaPiece> join_schema(const HintedSignature& signature,
                                     const std::vector<std::string>& types, std::string results) {
  std::vector<SchemaPiece> pieces{{"("}};
  bool has_star = false;
  for (std::size_t index = 0; index < types.size(); ++index) {
    const HintedParameter& parameter = signature.parameters[index];
    if (index > 0) pieces.push_back({", "});
    if (parameter.passing == Passing::KeywordOnly && !std::exchange(has_star, true)) {
      pieces.push_back({"*, "});
    }
    pieces.push_back({types[index], {HintPart::Hint, index}});
    pieces.push_back({fmt::format(" {}", parameter.name), {HintPart::Name, index}});
    if (parameter.default_value.kind == Default::Kind::Missing) continue;
    pieces.push_back({'=' + default_text(parameter.default_value), {HintPart::Default, index}});
  }
  pieces.push_back({") -> "});
  pieces.push_back({std::move(results), {HintPart::Result}});
  return pieces;
}

std::string join_results(const std::vector<std::string>& types, bool is_tuple) {
  return is_tuple ? fmt::format("({})", fmt::join(types, ", ")) : types.front();
}

/// Infers a schema as one release does, in the same order, so that the first fault is the one that
/// it raises for.
class ReleaseInference {
 public:
  ReleaseInference(const HintedSignature& signature, TorchVersion release)
      : signature_(signature), release_(release) {}

  Inference run() && {
    if (signature_.has_out_tag && signature_.has_inplace_tag) refuse(BothTags, {HintPart::Tags});
    for (std::size_t index = 0; index < signature_.parameters.size(); ++index)
      read_parameter(index);
    check_mutated_names();
    check_tagged_parameters();
    std::string results = read_results();
    if (!found_.fault && !found_.unknown) {
      found_.schema = join_schema(signature_, types_, std::move(results));
    }
    return std::move(found_);
  }

 private:
  using enum HintFault::Kind;

  void refuse(HintFault::Kind kind, HintPlace place) {
    if (!found_.fault) found_.fault = {kind, place, release_};
  }

  bool accept(const HintVerdict& verdict, HintPlace place) {
    if (verdict.kind == HintVerdict::Kind::Refused) refuse(BadHint, place);
    if (verdict.kind == HintVerdict::Kind::Unknown && !found_.unknown) found_.unknown = place;
    return verdict.kind == HintVerdict::Kind::Accepted;
  }

  void read_parameter(std::size_t index) {
    const HintedParameter& parameter = signature_.parameters[index];
    if (parameter.passing == Passing::Other) {
      refuse(BadPassing, {HintPart::Name, index});
    }
    if (parameter.hint.kind == Hint::Kind::Missing) refuse(NoHint, {HintPart::Name, index});
    const HintVerdict verdict = parameter_type(parameter.hint, release_);
    const bool is_known = accept(verdict, {HintPart::Hint, index});
    types_.push_back(is_known ? verdict.types.front() : "");
    if (is_known) mark_if_mutated(index);
    check_default(parameter.default_value.kind, {HintPart::Default, index});
  }

  void mark_if_mutated(std::size_t index) {
    const HintedParameter& parameter = signature_.parameters[index];
    std::string& type = types_.back();
    if (signature_.is_mutated_a_string && release_ >= unknown_mutation) {
      if (!mutates_everything(signature_)) return refuse(MutatedString, {HintPart::Mutated});
      if (!type.starts_with("Tensor")) return;
    } else {
      const auto position = mutated_position(signature_, parameter.name);
      if (!position) return;
      if (!type.starts_with("Tensor")) {
        return refuse(signature_.is_mutated_a_string ? MutatedString : MutatedNonTensor,
                      {HintPart::MutatedName, *position});
      }
    }
    const bool suits_out = parameter.passing == Passing::KeywordOnly && type == "Tensor";
    if (signature_.has_out_tag && !suits_out) refuse(OutTag, {HintPart::Name, index});
    type = with_write_mark(type, index);
    written_.push_back(type);
  }

  void check_default(Default::Kind kind, HintPlace place) {
    using Value = Default::Kind;
    const bool is_text = kind == Value::String || kind == Value::Dtype;
    if (kind == Value::Other || (is_text && release_ < text_defaults)) refuse(BadDefault, place);
    if (kind == Value::Unknown && !found_.unknown) found_.unknown = place;
  }

  [[nodiscard]] bool is_parameter(std::string_view name) const {
    return std::ranges::any_of(signature_.parameters,
                               [&](const HintedParameter& one) { return one.name == name; });
  }

  void check_mutated_names() {
    if (mutates_everything(signature_) && release_ >= unknown_mutation) return;
    for (std::size_t index = 0; index < signature_.mutated.size(); ++index) {
      const std::string& name = signature_.mutated[index];
      if (!signature_.is_mutated_a_string) {
        if (!is_parameter(name)) refuse(MutatedAbsent, {HintPart::MutatedName, index});
      } else if (!std::ranges::all_of(name, [&](const char& c) { return is_parameter({&c, 1}); })) {
        refuse(MutatedString, {HintPart::Mutated});
      }
    }
  }

  void check_tagged_parameters() {
    if (found_.unknown) return;
    if (signature_.has_out_tag && written_.empty()) refuse(OutTag, {HintPart::Mutated});
    if (!signature_.has_inplace_tag) return;
    const bool writes_first_alone = !signature_.is_mutated_a_string && written_.size() == 1 &&
                                    types_[0] == "Tensor(a0!)" &&
                                    signature_.parameters[0].passing == Passing::Positional;
    if (!writes_first_alone) refuse(InplaceTag, {HintPart::Mutated});
  }

  std::string read_results() {
    const HintPlace place{HintPart::Result};
    if (signature_.result.kind == Hint::Kind::Missing) refuse(NoHint, place);
    const HintVerdict verdict = result_types(signature_.result, release_);
    if (!accept(verdict, place) || found_.unknown) return {};
    if (signature_.has_out_tag || signature_.has_inplace_tag) {
      const bool is_tuple = written_.size() != 1;
      if (verdict.is_tuple != is_tuple ||
          verdict.types != std::vector<std::string>(written_.size(), "Tensor")) {
        refuse(signature_.has_out_tag ? OutTag : InplaceTag, place);
      }
      return join_results(written_, is_tuple);
    }
    const std::string text = join_results(verdict.types, verdict.is_tuple);
    const bool nests =
        verdict.is_tuple && verdict.types.size() == 1 && release_ >= nested_single_result;
    return nests ? fmt::format("({})", text) : text;
  }

  const HintedSignature& signature_;
  TorchVersion release_;
  Inference found_;
  std::vector<std::string> types_;
  std::vector<std::string> written_;  // the types that got a mark
};

/// A default that any release parses.
Default plain_default(Default value) {
  const bool is_plain = value.kind == Default::Kind::String
                            ? value.text.find_first_of("\"\\\n") == std::string::npos
                            : value.kind == Default::Kind::Number && !value.text.ends_with("inf") &&
                                  value.text != "nan";
  if (is_plain || value.kind == Default::Kind::Missing) return value;
  return {Default::Kind::Number, "None"};
}

}  // namespace

Inference infer_schema(const HintedSignature& signature, TorchRange releases) {
  TorchVersion release = std::max(releases.newest, first_inferring_release);
  Inference found = ReleaseInference(signature, release).run();
  while (!found.fault && release > std::max(releases.oldest, first_inferring_release)) {
    --release.minor_number;
    found.fault = ReleaseInference(signature, release).run().fault;
  }
  return found;
}

std::vector<SchemaPiece> describe_signature(const HintedSignature& signature) {
  HintedSignature plain = signature;
  std::vector<std::string> types;
  for (HintedParameter& parameter : plain.parameters) {
    if (parameter.passing == Passing::Other) return {};
    const std::string type = nearest_type(parameter.hint);
    const bool is_mutated =
        mutates_everything(signature) || mutated_position(signature, parameter.name);
    types.push_back(is_mutated && type.starts_with("Tensor") ? with_write_mark(type, types.size())
                                                             : type);
    parameter.default_value = plain_default(std::move(parameter.default_value));
  }
  const auto results = nearest_results(signature.result);
  return join_schema(plain, types, results ? join_results(*results, results->size() != 1) : "...");
}

}  // namespace schemacheck::torch
