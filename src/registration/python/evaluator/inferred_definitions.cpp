// The part of `Definitions` for schemas that come from a function's signature.

#include <utility>

#include "registration/python/evaluator/definitions.hpp"
#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/operator_names.hpp"
#include "registration/python/evaluator/text.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

std::string local_part(const MappedText& name) {
  return name.text().substr(name.text().rfind(':') + 1);
}

}  // namespace

Value Definitions::infer(const Inferred& call, Location where) {
  Inferred& kept = inferences_.emplace_back(call);
  kept.name = heap_.force(kept.name);
  const torch::ReleaseGuard guard = recorder_.release_guard(where);
  if (!interpreter_.is_silent() && !recorder_.catcher() && guard.admits_any(torch_))
    unused_.emplace_back(&kept, guard.narrow(torch_));
  Text text = kept.name != nullptr && !is<None>(kept.name) ? text_of(kept.name) : Text{};
  text.mapped.append(gap_text(Gap::Inferred, where).mapped);
  text.inferred = &kept;
  text.is_from_caller = is_from_caller(kept.function.value) || is_from_caller(kept.name);
  return heap_.make(std::move(text), where);
}

Value Definitions::inspect(Argument function, Location where) {
  const Value signature = heap_.derived({&function.value, 1}, where);
  as<Unknown>(signature)->inferred = &inferences_.emplace_back(Inferred{function});
  return signature;
}

std::variant<Signature, std::string> Definitions::read_signature(const Inferred& inferred) {
  std::optional<Signature> signature = signatures_.read(inferred.function.value);
  if (!signature) return "the function that gives the schema was not found";
  std::optional<MutatedArguments> mutated = read_mutated(inferred.mutates_args);
  if (!mutated) return "`mutates_args` is computed at run time";
  signature->set_mutated(*std::move(mutated));
  Definition tagged;
  read_tags(inferred.tags, tagged);
  signature->hinted.has_out_tag = tagged.out_tag.has_value();
  signature->hinted.has_inplace_tag = tagged.inplace_tag.has_value();
  signature->tags_where = inferred.tags.where;
  return *std::move(signature);
}

void Definitions::refuse(const Signature& signature, const torch::HintFault& fault,
                         TorchRange releases, std::optional<OperatorName> lost) {
  Refusal refusal = explain_fault(signature, fault, releases);
  refusal.finding.is_of_older_releases = !torch::infer_schema(signature.hinted, {}).fault;
  refusal.lost = std::move(lost);
  recorder_.add(std::move(refusal));
}

void Definitions::define_inferred(Definition definition, const Inferred& inferred,
                                  const LibraryObject* library) {
  const auto pending =
      std::ranges::find(unused_, &inferred, [](const auto& one) { return one.first; });
  torch::ReleaseGuard guard = recorder_.release_guard(recorder_.statement());
  if (pending != unused_.end()) {
    guard &= {pending->second};
    unused_.erase(pending);
  }
  const TorchRange releases = guard.admits_any(torch_) ? guard.narrow(torch_) : TorchRange{};
  if (is<None>(heap_.force(inferred.mutates_args.value))) {
    Refusal refusal =
        make_refusal(Refusal::Kind::MutatesArgs, heap_.force(inferred.mutates_args.value)->where,
                     "`mutates_args` is `None`, not a collection of names",
                     "write `()` if the function writes nothing");
    refusal.lost = {definition.schema, definition.library};
    return recorder_.add(std::move(refusal));
  }
  const auto read = read_signature(inferred);
  if (const auto* reason = std::get_if<std::string>(&read)) return skip(definition, *reason);
  const auto& signature = std::get<Signature>(read);
  const torch::Inference found = torch::infer_schema(signature.hinted, releases);
  if (signature.function->has_edited_hints || (found.schema.empty() && !signature.is_certain)) {
    return skip(definition, "a decorator or an assignment may change the function's hints");
  }
  if (found.fault && signature.is_certain) {
    const OperatorName name{definition.schema, definition.library};
    refuse(signature, *found.fault, releases,
           found.schema.empty() ? std::optional(name) : std::nullopt);
  }
  if (found.unknown && (!found.fault || found.fault->release < releases.newest)) {
    std::string reason = explain_unknown(signature, *found.unknown);
    if (!define_described(definition, inferred, library, reason))
      skip(definition, std::move(reason));
  }
  if (found.schema.empty()) return;
  definition.schema.append(signature.schema(found.schema));
  definition.origin = Origin::Hints;
  definition.mutates_args = signature.mutated;
  recorder_.add(std::move(definition), library);
}

bool Definitions::define_described(Definition definition, const Inferred& inferred,
                                   const LibraryObject* library, std::string reason) {
  std::optional<Signature> signature = signatures_.read(inferred.function.value);
  if (!signature) return false;
  signature->set_mutated(read_mutated(inferred.mutates_args).value_or(MutatedArguments{}));
  const std::vector<torch::SchemaPiece> pieces = torch::describe_signature(signature->hinted);
  if (pieces.empty()) return false;
  described_[local_part(definition.schema)] = signature->function;
  definition.schema.append(signature->schema(pieces));
  definition.origin = Origin::Signature;
  definition.why_signature = std::move(reason);
  definition.function = signature->function->node.name().text();
  definition.mutates_args.reset();
  recorder_.add(std::move(definition), library);
  return true;
}

const OperatorName* Definitions::describe(Argument name, const Inferred& inferred,
                                          std::string reason) {
  const NamedText own = read_name(heap_, name.value);
  const Definition definition{.schema = own.text.mapped,
                              .library = own.space.value_or(LibraryNamespace{}),
                              .definer = Definer::PythonDefine};
  if (own.text.mapped.text().find_first_of(all_gaps) == std::string::npos &&
      define_described(definition, inferred, nullptr, reason))
    return &names_.emplace_back(OperatorName{definition.schema, definition.library});
  skip(definition, std::move(reason));
  return nullptr;
}

const Closure* Definitions::described_by(const OperatorName& name) const {
  const auto entry = described_.find(local_part(name.written));
  return entry == described_.end() ? nullptr : entry->second;
}

void Definitions::finish() {
  for (const auto& [inferred, releases] : std::exchange(unused_, {})) {
    const auto read = read_signature(*inferred);
    const auto* signature = std::get_if<Signature>(&read);
    if (signature == nullptr || !signature->is_certain || signature->function->has_edited_hints)
      continue;
    const auto fault = torch::infer_schema(signature->hinted, releases).fault;
    if (fault) refuse(*signature, *fault, releases, std::nullopt);
  }
}

}  // namespace schemacheck::registration::python::evaluator
