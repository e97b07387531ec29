#include "registration/yaml/spellings.hpp"

#include <algorithm>

#include "support/ascii.hpp"
#include "support/search.hpp"
#include "support/text.hpp"
#include "support/word_map.hpp"

namespace schemacheck::registration::yaml {
namespace {

constexpr std::size_t absent = std::string_view::npos;

}  // namespace

bool has_signature(std::string_view value) {
  const std::size_t open = value.find('(');
  return support::contains(value, "->")
             ? open != absent || support::contains(value, ")")
             : open != absent && support::contains(value.substr(open), "Tensor");
}

bool is_about_schemas(std::string_view text) {
  constexpr std::string_view key = "func";
  for (std::size_t at = text.find(key); at != absent; at = text.find(key, at + 1)) {
    const std::size_t colon = text.find_first_not_of("\"' ", at + key.size());
    if (colon == absent || text[colon] != ':' || (at > 0 && support::is_word_part(text[at - 1])))
      continue;
    // The value ends before the next key at the latest.
    std::size_t end = colon + 1;
    while (end < text.size() && !(text[end - 1] == ':' && end > colon + 1 && text[end] <= ' '))
      ++end;
    if (has_signature(text.substr(colon, end - colon))) return true;
    at = std::max(at, end - std::min(end, key.size() + 4));
  }
  return false;
}

bool is_generator_key(std::string_view key) {
  static const support::WordSet keys(
      "autogen device_check device_guard dispatch kernels manual_cpp_binding official "
      "python_module "
      "structured structured_delegate supported variants");
  return keys.contains(key);
}

bool is_version(std::string_view value) {
  if (value == "all_version" || value == "newest") return true;
  return value.starts_with('v') && support::contains(value, ".") &&
         value.find_first_not_of("0123456789.", 1) == absent;
}

std::optional<TorchVersion> last_version_of(std::string_view versions) {
  std::optional<TorchVersion> last;
  for (const std::string_view version : support::split(versions, " ")) {
    const auto known = parse_torch_range(version.substr(1));
    if (!known) return std::nullopt;
    last = std::max(last.value_or(oldest_torch), known->newest);
  }
  return last;
}

}  // namespace schemacheck::registration::yaml
