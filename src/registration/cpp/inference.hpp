#pragma once

#include <optional>
#include <string>

#include "registration/binding.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::registration::cpp {

struct Inference {
  std::optional<MappedText> schema{};
  std::string obstacle{};  // if there is none
};

/// The schema that libtorch gives an operator that is defined by a bare name and this kernel.
Inference infer_schema(const Binding& binding, const torch::ClassNames& class_names);

}  // namespace schemacheck::registration::cpp
