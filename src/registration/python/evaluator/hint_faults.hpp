#pragma once

#include <string>

#include "registration/definition.hpp"
#include "registration/python/evaluator/signatures.hpp"

namespace schemacheck::registration::python::evaluator {

/// A refusal with its remedy, if `help` is not empty.
Refusal make_refusal(Refusal::Kind kind, Location where, std::string message,
                     std::string help = {});

/// Says in Python's words why no schema is inferred, with a fix where one is plain.
Refusal explain_fault(const Signature& signature, const torch::HintFault& fault,
                      TorchRange releases);

/// Why the schema is not known, if it is the part at `place` that is not.
std::string explain_unknown(const Signature& signature, torch::HintPlace place);

}  // namespace schemacheck::registration::python::evaluator
