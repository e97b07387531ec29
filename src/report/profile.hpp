#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include <schemacheck/profile.hpp>

#include "checker/profile.hpp"
#include "report/places.hpp"
#include "report/text.hpp"

namespace schemacheck::report {

/// Names each place as the reports do.
class Profiler : public checker::Profiler {
 public:
  Profiler(const project::Project& project, std::span<const File> files)
      : checker::Profiler(project, files,
                          [places = Places(files)](support::Location where) mutable {
                            return places.copy(where);
                          }) {}
};

/// The schema on the first line, and all else below it. Each line is printable, and ends.
std::string card_of(const OperatorProfile& profile, Palette palette = {});

/// The names that the JSON document uses.
inline constexpr std::array tensor_parts{
    std::pair("dtype", &TensorProfile::dtype), std::pair("device", &TensorProfile::device),
    std::pair("shape", &TensorProfile::shape), std::pair("strides", &TensorProfile::strides)};
std::string_view name_of(FileOperator::Origin origin);
std::string_view name_of(ResultProfile::Verdict verdict);
std::string_view name_of(BoundFunction::Role role);
std::string_view name_of(ArgumentProfile::Verdict verdict);

}  // namespace schemacheck::report
