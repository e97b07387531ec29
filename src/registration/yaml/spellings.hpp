#pragma once

#include <optional>
#include <string_view>

#include <schemacheck/options.hpp>

/// What a piece of YAML is, by its text alone.
namespace schemacheck::registration::yaml {

/// Whether the value of a `func` is a schema, however broken, and not a name or some other code.
bool has_signature(std::string_view value);

/// Tells from the bare text of broken YAML whether some `func` has a signature.
bool is_about_schemas(std::string_view text);

/// A version gate of op-plugin's: `v2.1`, `newest` or `all_version`.
bool is_version(std::string_view value);

/// The newest of some versions, each followed by a space; empty if they have no known end.
std::optional<TorchVersion> last_version_of(std::string_view versions);

/// Whether the key is one by which torchgen, or a back end's generator, makes code.
bool is_generator_key(std::string_view key);

}  // namespace schemacheck::registration::yaml
