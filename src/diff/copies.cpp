#include "diff/copies.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "checker/run.hpp"
#include "workspace/language.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::diff {
namespace {

bool is_listed(const Variant& variant) { return variant.loaded->definition == nullptr; }

std::string_view namespace_of(const Variant& variant) {
  return std::string_view(variant.name)
      .substr(0, variant.name.size() - variant.local_name().size());
}

/// The names of the definitions that are no copies.
class Originals {
 public:
  enum class In : std::uint8_t { Sources, Anything };

  Originals(const std::vector<Variant>& variants, In where) {
    for (const Variant& variant : variants) {
      if (variant.is_copy || (where == In::Sources && is_listed(variant))) continue;
      ++counts_[std::string(variant.local_name())][std::string(namespace_of(variant))];
      spaces_.emplace(namespace_of(variant));
    }
  }

  /// A name with no namespace may be in any.
  [[nodiscard]] std::size_t count(const Variant& variant) const {
    const auto named = counts_.find(variant.local_name());
    if (named == counts_.end()) return 0;
    const auto in = [&](std::string_view space) {
      const auto found = named->second.find(space);
      return found != named->second.end() ? found->second : 0;
    };
    return variant.has_namespace() ? in(namespace_of(variant)) + in("") : 1;
  }
  [[nodiscard]] bool has_namespace_of(const Variant& variant) const {
    return spaces_.contains(namespace_of(variant));
  }
  [[nodiscard]] bool empty() const { return spaces_.empty(); }

 private:
  using BySpace = std::map<std::string, std::size_t, std::less<>>;

  std::map<std::string, BySpace, std::less<>> counts_;  // by name
  std::set<std::string, std::less<>> spaces_;
};

/// `list` puts this comment above a test's operator in a namespace of the product.
bool is_marked_as_copy(const Version& version, const Variant& variant) {
  if (!is_listed(variant)) return false;
  std::string_view above =
      version.run.files[variant.loaded->file].source.text().substr(0, variant.loaded->offset);
  above = above.substr(0, above.find_last_not_of(" \t\r\n") + 1);
  return above.ends_with(checker::test_mark);
}

/// Marks each list that stands beside source files and repeats an operator of theirs.
void mark_snapshots(std::vector<Variant>& olds, std::vector<Variant>& news,
                    const Originals& old_sources, const Originals& new_sources) {
  std::set<std::string_view> snapshots;
  for (const auto& [variants, own] : {std::pair(&olds, &old_sources), {&news, &new_sources}}) {
    for (const Variant& variant : *variants) {
      if (is_listed(variant) && !own->empty() &&
          old_sources.count(variant) + new_sources.count(variant) > 0) {
        snapshots.insert(variant.file);
      }
    }
  }
  for (Variant& variant : olds)
    variant.is_copy |= !old_sources.empty() && snapshots.contains(variant.file);
  for (Variant& variant : news) variant.is_copy |= snapshots.contains(variant.file);
}

/// In `diff operators.txt .` the folder also holds the snapshot, which must not count as a part of
/// the new version.
void drop_other_side(const Version& version, std::vector<Variant>& variants, const Version& other) {
  if (other.named_file.empty() || !version.named_file.empty()) return;
  std::unordered_map<support::FileId, bool> is_other;
  std::erase_if(variants, [&](const Variant& variant) {
    if (!is_listed(variant)) return false;
    const auto [entry, is_new] = is_other.try_emplace(variant.loaded->file);
    if (is_new) {
      entry->second =
          workspace::real_path(version.run.files[entry->first].path) == other.named_file;
    }
    return entry->second;
  });
}

}  // namespace

void drop_copies(const Version& before, std::vector<Variant>& olds, const Version& after,
                 std::vector<Variant>& news) {
  drop_other_side(before, olds, after);
  drop_other_side(after, news, before);
  if (std::ranges::all_of(olds, is_listed) && std::ranges::all_of(news, is_listed)) return;
  const Originals old_sources(olds, Originals::In::Sources);
  const Originals new_sources(news, Originals::In::Sources);
  mark_snapshots(olds, news, old_sources, new_sources);
  for (Variant& variant : olds) variant.is_copy |= is_marked_as_copy(before, variant);

  const Originals old_all(olds, Originals::In::Anything);
  const Originals new_all(news, Originals::In::Anything);
  std::erase_if(olds, [&](const Variant& one) { return one.is_copy && old_all.count(one) > 0; });
  std::erase_if(news, [&](const Variant& one) {
    if (!one.is_copy) return false;
    if (is_listed(one) || old_sources.count(one) > 0) {
      return old_all.count(one) + new_all.count(one) > 0;
    }
    // A snapshot also lists the operators of examples and tests. Those may be twins of the
    // product's, have namespaces of their own, or be in a generator's YAML.
    if (new_all.count(one) > 0) return old_all.count(one) < 2;
    const bool is_code = workspace::language_of(one.file) != workspace::Language::Yaml;
    return one.is_in_test && is_code && old_all.count(one) > 0 && new_all.has_namespace_of(one);
  });
}

}  // namespace schemacheck::diff
