#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>

#include "fuzz/support/generator.hpp"

namespace schemacheck::fuzz {

/// Changes text along the lines of the grammar, so that much of it stays valid or nearly so.
class Mutator {
 public:
  /// `mutate_bytes` is the engine's own mutation, which knows the dictionary.
  using MutateBytes = std::string (*)(std::string_view);

  Mutator(unsigned seed, MutateBytes mutate_bytes);
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;

  /// A whole input: the letter of a variant, then one schema or some files.
  std::string schema_input(std::string_view input);
  std::string files_input(std::string_view input);

 private:
  std::string variant_of(std::string_view input);
  std::string schema(std::string text);
  std::string with_changed_part(const Schema& schema);
  std::string with_changed_token(std::string text);
  std::string with_changed_line(std::string text);
  std::string any_type();
  std::string any_value();
  std::string any_number();

  std::minstd_rand random_;
  SchemaGenerator make_;
  MutateBytes mutate_bytes_;
};

}  // namespace schemacheck::fuzz
