#include "c_api/boundary.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

static_assert(same_value(SCHEMACHECK_DIALECT_LIBRARY, Dialect::Library) &&
              same_value(SCHEMACHECK_DIALECT_SCRIPT, Dialect::Script) &&
              same_value(SCHEMACHECK_DIALECT_NATIVE, Dialect::Native));

/// `change` returns whether its value was valid.
template <typename Change>
schemacheck_status set_option(Change change, const auto*... required) noexcept {
  return guard([&] { return change() ? SCHEMACHECK_OK : SCHEMACHECK_INVALID_ARGUMENT; },
               required...);
}

std::uint32_t* find_limit(ParseOptions& options, int limit) {
  switch (limit) {
    case SCHEMACHECK_LIMIT_BYTES: return &options.max_bytes;
    case SCHEMACHECK_LIMIT_DEPTH: return &options.max_depth;
    case SCHEMACHECK_LIMIT_REPEAT: return &options.max_repeat;
    case SCHEMACHECK_LIMIT_UNION_MEMBERS: return &options.max_union_members;
    default: return nullptr;
  }
}

}  // namespace

schemacheck_status schemacheck_options_new(schemacheck_options** options) {
  return produce(options, [] { return new schemacheck_options; });
}

void schemacheck_options_free(schemacheck_options* options) { delete options; }

schemacheck_status schemacheck_options_set_dialect(schemacheck_options* options, int dialect) {
  const auto change = [&] {
    if (dialect < SCHEMACHECK_DIALECT_LIBRARY || dialect > SCHEMACHECK_DIALECT_NATIVE) return false;
    options->parse.dialect = static_cast<Dialect>(dialect);
    return true;
  };
  return set_option(change, options);
}

schemacheck_status schemacheck_options_set_torch(schemacheck_options* options,
                                                 const char* releases) {
  const auto change = [&] {
    const std::optional<TorchRange> range = parse_torch_range(releases);
    if (range) options->parse.torch = options->validate.torch = *range;
    return range.has_value();
  };
  return set_option(change, options, releases);
}

schemacheck_status schemacheck_options_set_limit(schemacheck_options* options, int limit,
                                                 uint32_t value) {
  const auto change = [&] {
    std::uint32_t* const field = find_limit(options->parse, limit);
    if (field != nullptr) *field = value;
    return field != nullptr;
  };
  return set_option(change, options);
}

schemacheck_status schemacheck_options_add_opaque_type(schemacheck_options* options,
                                                       const char* name) {
  const auto change = [&] {
    options->parse.opaque_types.emplace_back(name);
    return true;
  };
  return set_option(change, options, name);
}

schemacheck_status schemacheck_options_set_rule(schemacheck_options* options, const char* name,
                                                bool enabled) {
  const auto change = [&] {
    RuleSet& chosen = options->validate.rules;
    return enabled ? chosen.enable(name) : chosen.disable(name);
  };
  return set_option(change, options, name);
}

schemacheck_status schemacheck_options_set_namespace(schemacheck_options* options,
                                                     const char* name) {
  const auto change = [&] {
    options->library_namespace = name;
    options->validate.library_namespace = options->library_namespace;
    return true;
  };
  return set_option(change, options, name);
}

schemacheck_status schemacheck_options_set_tags(schemacheck_options* options, bool out,
                                                bool inplace) {
  const auto change = [&] {
    options->validate.has_out_tag = out;
    options->validate.has_inplace_tag = inplace;
    return true;
  };
  return set_option(change, options);
}
