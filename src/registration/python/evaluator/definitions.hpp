#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "registration/python/evaluator/operator_names.hpp"
#include "registration/python/evaluator/recorder.hpp"
#include "registration/python/evaluator/signatures.hpp"

namespace schemacheck::registration::python::evaluator {

/// What a call that defines an operator is given.
struct DefineCall {
  /// What the call demands of a signature that it gets apart from the name.
  enum class Form : std::uint8_t { Any, Nameless, OneLine };

  Argument name{};  // absent if the schema starts with it
  Argument schema{};
  const LibraryObject* library = nullptr;
  Definer definer = Definer::PythonDefine;
  Form form = Form::Any;
  Argument tags{};
  Argument mutates_args{};  // that PyTorch holds against a written schema
};

/// Turns the strings and functions that define operators into definitions, skips and refusals.
class Definitions {
 public:
  Definitions(const Modules& modules, Interpreter& interpreter, Heap& heap, Recorder& recorder,
              TorchRange torch)
      : interpreter_(interpreter),
        heap_(heap),
        recorder_(recorder),
        signatures_(modules, interpreter, heap, torch),
        torch_(torch) {}

  /// Gives the operator's name, or null if it is not known.
  const OperatorName* define(const DefineCall& call);
  /// Defines an operator of which only the function's signature is known, and gives its name.
  const OperatorName* describe(Argument name, const Inferred& inferred, std::string reason);
  /// The result of `infer_schema`, which is worked out when it is defined.
  Value infer(const Inferred& call, Location where);
  /// The result of `inspect.signature`, from which a wrapper may write a schema by itself.
  Value inspect(Argument function, Location where);
  /// Reports the calls of `infer_schema` that raise and whose result defines nothing.
  void finish();

  /// The function that describes an operator of `Origin::Signature`, or else null.
  [[nodiscard]] const Closure* described_by(const OperatorName& name) const;

 private:
  const OperatorName* define_text(const DefineCall& call, const NamedText& name,
                                  const Text* signature);
  void record(Definition definition, const Text& text, const DefineCall& call);
  void check_form(const DefineCall& call, const NamedText& name, const Text& signature);
  void define_inferred(Definition definition, const Inferred& inferred,
                       const LibraryObject* library);
  bool define_described(Definition definition, const Inferred& inferred,
                        const LibraryObject* library, std::string reason);
  /// Reads the function's signature with its `mutates_args` and tags, or says why it cannot.
  std::variant<Signature, std::string> read_signature(const Inferred& inferred);
  void refuse(const Signature& signature, const torch::HintFault& fault, TorchRange releases,
              std::optional<OperatorName> lost);
  void skip(const Definition& definition, std::string reason);
  std::optional<MutatedArguments> read_mutated(Argument argument);
  void read_tags(Argument tags, Definition& definition);

  Interpreter& interpreter_;
  Heap& heap_;
  Recorder& recorder_;
  SignatureReader signatures_;
  TorchRange torch_;
  std::deque<Inferred> inferences_;
  /// The calls of `infer_schema` whose result is not defined as it is, with the releases that run
  /// them.
  std::vector<std::pair<const Inferred*, TorchRange>> unused_;
  std::deque<OperatorName> names_;
  std::map<std::string, const Closure*, std::less<>> described_;
};

}  // namespace schemacheck::registration::python::evaluator
