#include "registration/yaml/reader.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "registration/yaml/kernels.hpp"
#include "registration/yaml/spellings.hpp"
#include "support/paths.hpp"
#include "support/quote.hpp"
#include "support/search.hpp"
#include "support/text.hpp"
#include "syntax/yaml/events.hpp"
#include "syntax/yaml/scalar.hpp"

namespace schemacheck::registration::yaml {
namespace {

using syntax::yaml::Event;

constexpr std::string_view schema_key = "func";

bool could_be_schema(std::string_view value) {
  return support::contains(value, "(") || support::contains(value, "->");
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
  std::map<std::string, Span> keys{};
  std::optional<std::size_t> definition{};  // of its `func`
  std::string versions{};                   // those that its values name
  std::vector<Binding> kernels{};           // that it or its values name
};

class EntryReader {
 public:
  EntryReader(std::string_view text, FileId file, bool is_torchgens)
      : text_(text), file_(file), events_(text), is_for_generator_(is_torchgens) {}

  Facts run() && {
    while (read(events_.next())) {
    }
    if (!has_schemas_) return {};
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
        return give_up(event.span, fmt::format("invalid YAML: {}", event.value));
      case Event::Kind::Sequence:
      case Event::Kind::Mapping: return open(event);
      case Event::Kind::Close: close(); break;
      case Event::Kind::Scalar: read_scalar(event); break;
      case Event::Kind::Alias: read_alias(event); break;
      case Event::Kind::Other: break;
    }
    return true;
  }

  Refusal& refuse(Span span, std::string message) {
    return facts_.refusals.emplace_back(
        Refusal{Refusal::Kind::Yaml,
                {file_, {.span = span, .message = std::move(message)}},
                {file_, span}});
  }

  /// Reports the fault and stops reading. The rest of the file may then define any operator.
  bool give_up(Span span, std::string message) {
    MappedText anything(file_);
    anything.append_decoded("*", span, support::Quoting::ReadOnly);
    refuse(span, std::move(message)).lost = OperatorName{std::move(anything)};
    has_schemas_ = has_schemas_ || is_about_schemas(text_);
    return false;
  }

  bool open(const Event& event) {
    if (open_.size() == max_depth) {
      return give_up(event.span, fmt::format("YAML is nested more than {} levels deep", max_depth));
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
      definition.statement.span.end = std::max(definition.statement.span.end, scalars_end_);
      definition.guard.releases.newest = last_version_of(closed.versions).value_or(newest_torch);
      // Entries are duplicates only in one list, and for the same versions.
      const auto next = static_cast<std::uint32_t>(version_sets_.size());
      definition.branches.push_back(
          {0, version_sets_.try_emplace(closed.versions, next).first->second});
      add_kernels(definition, closed);
    } else if (!open_.empty()) {
      if (!closed.is_mapping) open_.back().versions += closed.versions;
      if (open_.size() > 1)
        std::ranges::move(closed.kernels, std::back_inserter(open_.back().kernels));
    }
    finish_node();
  }

  /// As in torchgen, an entry that names no kernel has the function of its own name.
  void add_kernels(const Definition& definition, Collection& entry) {
    const std::string_view name = name_in(definition);
    const auto end = static_cast<std::uint32_t>(name.size());
    if (entry.kernels.empty() && !entry.keys.contains("structured_delegate")) {
      const auto base = static_cast<std::uint32_t>(name.rfind(':') + 1);
      const auto dot = static_cast<std::uint32_t>(std::min(name.find('.', base), name.size()));
      entry.kernels.push_back({.op = {},
                               .key = {DispatchKey::Kind::Unknown},
                               .function_where = definition.schema.locate(Span{base, dot}),
                               .is_guessed = true});
    }
    for (Binding& kernel : entry.kernels) {
      kernel.op = {definition.schema.part({0, end}), definition.library};
      kernel.convention = Binding::Convention::Generated;
      kernel.statement = definition.statement;
      facts_.bindings.push_back(std::move(kernel));
    }
  }

  void note_kernel(Collection& holder, DispatchKey key, Span name) const {
    holder.kernels.push_back({.op = {}, .key = std::move(key), .function_where = {file_, name}});
  }

  void finish_node() {
    if (!open_.empty() && open_.back().is_mapping) {
      open_.back().expects_key = !open_.back().expects_key;
    }
  }

  void read_scalar(const Event& scalar) {
    read_comments(content_begin(text_, scalar));
    scalars_end_ = scalar.span.end;
    if (open_.empty()) return;
    Collection& holder = open_.back();
    const auto mapped = [&] { return map_scalar(text_, scalar, holder.is_flow, file_); };
    if (!scalar.anchor.empty()) anchors_.insert_or_assign(std::string(scalar.anchor), mapped());
    if (holder.is_mapping && holder.expects_key) {
      read_key(scalar);
    } else if (holder.key == schema_key && could_be_schema(scalar.value)) {
      add_definition(mapped(), scalar.span);
    } else if (holder.key == "autogen") {
      add_generated(mapped());
    } else if (holder.key == "kernel_name") {
      note_kernel(holder, {DispatchKey::Kind::Unknown}, scalar.span);
    } else if (holder.is_mapping && open_.size() > 1 && open_[open_.size() - 2].key == "dispatch") {
      for (const std::string_view key : support::split(holder.key, ", "))
        note_kernel(holder, {DispatchKey::Kind::Key, std::string(key), {file_, scalar.span}},
                    scalar.span);
    } else if (is_version(scalar.value)) {
      holder.versions.append(scalar.value).push_back(' ');
    } else if (!holder.is_mapping && scalar.style == syntax::yaml::Style::Plain &&
               scalar.value.starts_with("func:") && has_signature(scalar.value)) {
      refuse_joined_key(mapped());
    }
    finish_node();
  }

  void read_key(const Event& key) {
    Collection& holder = open_.back();
    holder.key = key.value;
    is_for_generator_ = is_for_generator_ || is_generator_key(key.value);
    const auto [first, is_new] = holder.keys.try_emplace(holder.key, key.span);
    if (is_new || holder.key == "<<") return;
    support::Finding& finding = refuse(key.span, fmt::format("invalid YAML: the key {} is repeated",
                                                             support::quote(key.value)))
                                    .finding;
    finding.related.push_back({file_, first->second, "first given here"});
    if (holder.key == schema_key) {
      finding.diagnostic.notes.push_back({Note::Kind::Help, "start each entry with `- `"});
    }
  }

  /// Without a space after the colon, the entry is one piece of text.
  void refuse_joined_key(const MappedText& entry) {
    constexpr auto colon_end = static_cast<std::uint32_t>(schema_key.size() + 1);
    const std::string& text = entry.text();
    Refusal& refusal = refuse(entry.to_file(Span{0, colon_end}),
                              "YAML reads this entry as plain text, so it defines nothing");
    const std::uint32_t gap = refusal.finding.diagnostic.span.end;
    refusal.finding.diagnostic.notes.push_back({Note::Kind::Help, "put a space after `func:`"});
    refusal.finding.diagnostic.fix = Fix{true, {{{gap, gap}, " "}}};
    const auto name_end = static_cast<std::uint32_t>(std::min(text.find('('), text.size()));
    refusal.lost = OperatorName{entry.part({colon_end, name_end})};
    has_schemas_ = true;
  }

  void read_alias(const Event& alias) {
    if (open_.empty()) return;
    const auto anchored = anchors_.find(alias.anchor);
    Collection& holder = open_.back();
    if (holder.expects_key) {
      holder.key.clear();
    } else if (holder.key == schema_key && anchored != anchors_.end() &&
               could_be_schema(anchored->second.text())) {
      // Aliases may repeat a long text, but not to more than the file holds.
      aliased_bytes_ += anchored->second.text().size();
      if (aliased_bytes_ <= text_.size()) {
        add_definition(anchored->second, alias.span);
      } else {
        facts_.skipped.push_back(
            {{file_, alias.span}, "aliases repeat more text than the file has"});
      }
    }
    finish_node();
  }

  void add_definition(MappedText schema, Span value) {
    // An entry is an item of a list, which is the whole file or stands under a section's key.
    if (open_.size() < 2 || open_[open_.size() - 2].is_mapping) return;
    const Collection& list = open_[open_.size() - 2];
    const std::string_view section =
        open_.size() > 2 ? open_[open_.size() - 3].key : std::string_view();
    has_schemas_ = has_schemas_ || has_signature(schema.text());
    open_.back().definition = facts_.definitions.size();
    const Definition& definition = facts_.definitions.emplace_back(
        Definition{.schema = std::move(schema),
                   .library = {.where = {file_, {}}},
                   .branches = {{list.id, 0}},
                   .statement = {file_, {open_.back().begin, value.end}},
                   .definer = Definer::Yaml});
    // torchgen puts a name without a namespace into `aten`.
    if (!support::contains(name_in(definition), "::") &&
        (section.empty() || section == "official" || section == "supported")) {
      aten_names_.emplace(name_in(definition));
    }
  }

  void add_generated(const MappedText& names) {
    const std::string_view text = names.text();
    for (const std::string_view name : support::split(text, ", ")) {
      const auto begin = static_cast<std::uint32_t>(name.data() - text.data());
      facts_.generated.push_back(
          {names.part({begin, begin + static_cast<std::uint32_t>(name.size())})});
    }
  }

  /// Puts the entries that torchgen would into `aten`. The namespace of any other stays unknown.
  void assign_namespaces() {
    for (Definition& definition : facts_.definitions) {
      const std::string_view name = name_in(definition);
      if (!aten_names_.contains(name)) continue;
      definition.is_prototype = !is_for_generator_;
      if (definition.is_prototype) continue;
      definition.library = {LibraryNamespace::Kind::Literal, "aten",
                            definition.schema.locate(Span{})};
    }
    // No rule asks what PyTorch's own operators compute, and a prototype has no kernel.
    std::erase_if(facts_.bindings, [this](const Binding& binding) {
      const std::string& name = binding.op.written.text();
      return name.starts_with("aten::") || aten_names_.contains(name);
    });
  }

  /// Between two scalars, any `#` starts a comment.
  void read_comments(std::uint32_t end) {
    const std::string_view before = text_.substr(0, end);
    for (std::size_t at = before.find('#', scalars_end_); at < end; at = before.find('#', at)) {
      const std::size_t begin = at;
      while (at < end && text_[at] != '\n' && text_[at] != '\r') ++at;
      const Span comment{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at)};
      if (support::contains(comment.in(text_), "schemacheck:"))
        facts_.directive_comments.push_back(comment);
    }
  }

  std::string_view text_;
  FileId file_;
  syntax::yaml::EventStream events_;
  bool is_for_generator_;
  Facts facts_;
  bool has_schemas_ = false;
  std::vector<Collection> open_;
  std::uint32_t count_ = 0;
  std::uint32_t scalars_end_ = 0;
  std::size_t aliased_bytes_ = 0;
  std::map<std::string, MappedText, std::less<>> anchors_;
  std::map<std::string, std::uint32_t> version_sets_;
  std::set<std::string, std::less<>> aten_names_;
};

class YamlReader final : public Reader {
 public:
  explicit YamlReader(const semantic::cpp::Symbols& symbols)
      : facts_(symbols.files().snapshot().clock(), [&symbols](FileId file) {
          const support::Snapshot& snapshot = symbols.files().snapshot();
          Facts facts = read(snapshot.text(file), file, snapshot.path(file));
          find_kernels(symbols, file, facts);
          return facts;
        }) {}

  [[nodiscard]] const Facts& facts(FileId file) const override { return facts_.get(file); }

 private:
  support::DerivedMap<FileId, Facts> facts_;
};

}  // namespace

Facts read(std::string_view text, FileId file, std::string_view path) {
  if (!support::contains(text, schema_key) ||
      !(support::contains(text, "->") || support::contains(text, "Tensor")))
    return {};
  return EntryReader(text, file, support::file_name_of(path) == "native_functions.yaml").run();
}

std::unique_ptr<Reader> make_reader(const semantic::cpp::Symbols& symbols) {
  return std::make_unique<YamlReader>(symbols);
}

}  // namespace schemacheck::registration::yaml
