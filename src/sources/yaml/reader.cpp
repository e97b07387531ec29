#include "sources/yaml/reader.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "support/ascii.hpp"
#include "syntax/yaml/events.hpp"
#include "syntax/yaml/scalar.hpp"

namespace schemacheck::sources::yaml {

using namespace syntax::yaml;
namespace {

constexpr std::size_t absent = std::string_view::npos;

bool has(std::string_view text, std::string_view part) { return text.find(part) != absent; }

/// Whether the value of a `func` is a schema, however broken, and not a name or some other code.
bool has_signature(std::string_view value) {
  const std::size_t open = value.find('(');
  return has(value, "->") ? open != absent || has(value, ")")
                          : open != absent && has(value.substr(open), "Tensor");
}

/// Tells from the bare text, which may be broken YAML, whether some `func` has a signature.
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

/// A version gate of op-plugin's: `v2.1`, `newest` or `all_version`.
bool is_version(std::string_view value) {
  if (value == "all_version" || value == "newest") return true;
  return value.starts_with('v') && has(value, ".") &&
         value.find_first_not_of("0123456789.", 1) == absent;
}

/// The newest of some versions, each followed by a space; empty if they have no known end.
std::optional<TorchVersion> last_version_of(std::string_view versions) {
  std::optional<TorchVersion> last;
  while (!versions.empty()) {
    const std::string_view version = versions.substr(0, versions.find(' '));
    versions.remove_prefix(version.size() + 1);
    const auto known = parse_torch_range(version.substr(1));
    if (!known) return std::nullopt;
    last = std::max(last.value_or(oldest_torch), known->newest);
  }
  return last;
}

std::string_view name_in(const Definition& definition) {
  const std::string_view schema = definition.schema.text();
  return schema.substr(0, schema.find('('));
}

/// An open sequence or mapping.
struct Collection {
  bool is_mapping = false;
  bool is_flow = false;
  std::uint32_t begin = 0;
  std::uint32_t id = 0;
  bool expects_key = true;
  std::string key{};
  std::optional<std::size_t> definition{};  // of its `func`
  std::string versions{};                   // those that its values name
};

class EntryReader {
 public:
  explicit EntryReader(std::string_view text) : text_(text), events_(text) {}

  SourceFacts run() && {
    while (read(events_.next())) {
    }
    read_comments(static_cast<std::uint32_t>(text_.size()));
    assign_namespaces();
    return std::move(facts_);
  }

 private:
  /// False after the last event.
  bool read(const Event& event) {
    switch (event.kind) {
      case Event::Kind::End: return false;
      case Event::Kind::Error:
        return fail(event.span, fmt::format("invalid YAML: {}", event.value));
      case Event::Kind::Sequence:
      case Event::Kind::Mapping: return open(event);
      case Event::Kind::Close: close(); break;
      case Event::Kind::Scalar: read_scalar(event); break;
      case Event::Kind::Alias: finish_node(); break;
      case Event::Kind::Other: break;
    }
    return true;
  }

  bool fail(Span span, std::string message) {
    facts_.malformed = Diagnostic{"invalid-yaml", Severity::Error, span, std::move(message)};
    return false;
  }

  bool open(const Event& event) {
    if (open_.size() == max_depth) {
      return fail(event.span, fmt::format("YAML is nested more than {} levels deep", max_depth));
    }
    if (!open_.empty() && open_.back().expects_key) open_.back().key.clear();
    open_.push_back(
        {event.kind == Event::Kind::Mapping, event.is_flow, event.span.begin, ++count_});
    return true;
  }

  void close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.definition) {
      Definition& definition = facts_.definitions[*closed.definition];
      definition.statement.end = std::max(definition.statement.end, scalars_end_);
      definition.last_torch = last_version_of(closed.versions);
      // Entries are duplicates only in one list, and for the same versions.
      const auto next = static_cast<std::uint32_t>(version_sets_.size());
      definition.branches.push_back(
          {0, version_sets_.try_emplace(closed.versions, next).first->second});
    } else if (!open_.empty() && !closed.is_mapping) {
      open_.back().versions += closed.versions;
    }
    finish_node();
  }

  void finish_node() {
    if (!open_.empty() && open_.back().is_mapping)
      open_.back().expects_key = !open_.back().expects_key;
  }

  void read_scalar(const Event& scalar) {
    read_comments(content_begin(text_, scalar));
    scalars_end_ = scalar.span.end;
    if (open_.empty()) return;
    Collection& holder = open_.back();
    if (holder.is_mapping && holder.expects_key) {
      holder.key = scalar.value;
    } else if (holder.key == "func" && (has(scalar.value, "(") || has(scalar.value, "->"))) {
      add_definition(scalar);
    } else if (is_version(scalar.value)) {
      holder.versions.append(scalar.value).push_back(' ');
    }
    finish_node();
  }

  void add_definition(const Event& scalar) {
    // An entry is an item of a list, which is the whole file or stands under a section's key.
    if (open_.size() < 2 || open_[open_.size() - 2].is_mapping) return;
    const Collection& list = open_[open_.size() - 2];
    const std::string_view section =
        open_.size() > 2 ? open_[open_.size() - 3].key : std::string_view();
    open_.back().definition = facts_.definitions.size();
    Definition definition{map_scalar(text_, scalar, open_.back().is_flow)};
    definition.branches = {{list.id, 0}};
    definition.statement = {open_.back().begin, scalar.span.end};
    // torchgen puts a name without a namespace into `aten`.
    if (section.empty() || section == "official" || section == "supported") {
      aten_names_.emplace(name_in(definition));
    }
    facts_.definitions.push_back(std::move(definition));
  }

  /// Other sections repeat operators of `aten`, or define those of an unknown namespace.
  void assign_namespaces() {
    for (Definition& definition : facts_.definitions) {
      const std::string_view name = name_in(definition);
      if (!has(name, "::") && aten_names_.contains(name)) {
        definition.library = {LibraryNamespace::Kind::Literal, "aten",
                              definition.schema.to_file(Span{})};
      }
    }
  }

  /// Between two scalars, any `#` starts a comment.
  void read_comments(std::uint32_t end) {
    const std::string_view before = text_.substr(0, end);
    for (std::size_t at = before.find('#', scalars_end_); at != absent; at = before.find('#', at)) {
      const std::size_t begin = at;
      while (at < end && text_[at] != '\n' && text_[at] != '\r') ++at;
      const Span comment{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at)};
      if (has(comment.in(text_), "schemacheck:")) facts_.directive_comments.push_back(comment);
    }
  }

  std::string_view text_;
  EventStream events_;
  SourceFacts facts_;
  std::vector<Collection> open_;
  std::uint32_t count_ = 0;
  std::uint32_t scalars_end_ = 0;
  std::map<std::string, std::uint32_t> version_sets_;
  std::set<std::string, std::less<>> aten_names_;
};

}  // namespace

SourceFacts read(std::string_view text) {
  return is_about_schemas(text) ? EntryReader(text).run() : SourceFacts{};
}

}  // namespace schemacheck::sources::yaml
