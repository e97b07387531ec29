#pragma once

#include <string_view>

/// One function for each fuzz target. Each aborts if a property does not hold for `input`, whose
/// form `inputs.hpp` gives.
namespace schemacheck::fuzz {

void check_parse(std::string_view input);
void check_fixes(std::string_view input);
void check_sources(std::string_view input);
void check_python(std::string_view input);
void check_cpp(std::string_view input);
void check_project(std::string_view input);
void check_bodies(std::string_view input);
void check_results(std::string_view input);
void check_models(std::string_view input);
void check_settings(std::string_view input);
void check_baseline(std::string_view input);
void check_server(std::string_view input);
void check_diff(std::string_view input);
void check_c_api(std::string_view input);
void check_differential(std::string_view input);

}  // namespace schemacheck::fuzz
