#include "project/ownership.hpp"

#include <algorithm>
#include <compare>

#include "support/paths.hpp"

namespace schemacheck::project {
namespace {

/// With more definitions of one name than this, no binding is compared with them.
constexpr std::size_t most_alternatives = 256;

/// Compares by its members in order, and the greatest is the nearest.
struct Nearness {
  bool is_own = false;  // the project's and not a registry's
  bool shares_statement = false;
  bool shares_file = false;
  std::size_t shared_branches = 0;
  bool shares_program = false;
  std::size_t shared_folder = 0;

  friend auto operator<=>(const Nearness&, const Nearness&) = default;
};

}  // namespace

std::vector<std::size_t> owners_of(const Binding& binding, std::span<const Operator> same_name,
                                   const support::Snapshot& snapshot, const Layout& layout) {
  const auto nearness_of = [&](const Operator& op) -> std::optional<Nearness> {
    if (op.is_from_registry()) return Nearness{};
    const bool shares_statement = op.definition->statement == binding->statement;
    if (op.unit == binding.unit) {
      const semantic::Branches& branches = op.definition->branches;
      if (are_exclusive_arms(branches, binding->branches)) return std::nullopt;
      const auto parting = std::mismatch(branches.begin(), branches.end(),
                                         binding->branches.begin(), binding->branches.end());
      return Nearness{true, shares_statement, true,
                      static_cast<std::size_t>(parting.first - branches.begin())};
    }
    const bool stands_alone = layout.is_test_or_example(op.unit);
    if (binding->is_part_of_definition && !shares_statement) return std::nullopt;
    if (stands_alone && same_name.size() > 1 && !layout.is_test_or_example(binding.unit)) {
      return std::nullopt;
    }
    const std::string_view folder =
        support::common_folder(snapshot.path(op.unit), snapshot.path(binding.unit));
    return Nearness{true, shares_statement, false, 0, !stands_alone, folder.size()};
  };

  std::vector<std::size_t> owners;
  if (same_name.size() > most_alternatives) return owners;
  Nearness nearest;
  for (std::size_t index = 0; index < same_name.size(); ++index) {
    const std::optional<Nearness> nearness = nearness_of(same_name[index]);
    if (!nearness || *nearness < nearest) continue;
    if (nearest < *nearness) owners.clear();
    nearest = *nearness;
    owners.push_back(index);
  }
  return owners;
}

}  // namespace schemacheck::project
