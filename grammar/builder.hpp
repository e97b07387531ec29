#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/options.hpp>

#include "grammar/arena.hpp"
#include "grammar/tokens.hpp"
#include "grammar/words.hpp"
#include "schema/nodes.hpp"

namespace schemacheck::grammar {

using schema::Ref;
using schema::ValueBits;

/// The part of a schema that is being read.
enum class Place : std::uint8_t { Name, Arguments, ReturnList, LoneReturn };

/// The grammar takes only spaces for blanks, and only ASCII outside strings. On its first failure
/// the text is searched for other characters; if there are any, it starts over on a mended copy.
enum class Characters : std::uint8_t { Unexamined, Plain, NeedMending };

/// What a list in the grammar hands to its action: its items lie on the stack from `mark` up.
struct Group {
  std::uint32_t mark;
  std::uint32_t begin;  // where its text starts
};

/// What the grammar has read so far. It is reset for each schema.
struct Progress {
  const char* token_begin = nullptr;  // the last token read; backtracking does not undo it
  const char* token_end = nullptr;
  const Word* word = &unknown_word;  // the last one read
  Ref type = 0;                      // the type being read, with its annotation and its size
  Ref alias = 0;
  Ref list_size = 0;
  Ref value = 0;
  Span name;
  Span ellipsis;           // of the current list, if it has one
  Ref defaulted = 0;       // the last argument with a default
  Ref last_dropped = 0;    // see AliasNode::previous_dropped
  std::uint32_t item = 0;  // where the current argument or return starts
  std::uint32_t open_containers = 0;
  std::uint32_t fresh_sets = 0;
  std::uint64_t union_comparisons = 0;  // pairs of members, in all unions so far
  Place place = Place::Name;
  bool is_kwarg_only = false;
  Characters characters = Characters::Unexamined;

  // Recovery. The offsets are one past the place, so that 0 means "nowhere".
  bool is_failing = false;  // an error is reported, and the grammar is unwinding to a `,` or `)`
  bool is_comma_assumed = false;
  std::uint32_t last_error = 0;
  std::uint32_t last_type_error = 0;
  std::uint32_t last_resumed = 0;
  std::uint32_t tokenised_item = 0;
};

/// The grammar's context: the block under construction, and the errors so far. The actions that
/// fill it are in the `build_*` files.
struct Builder : Progress {
  explicit Builder(const ParseOptions& parse_options) : options(parse_options) {}

  [[nodiscard]] std::uint32_t offset_of(const char* at) const {
    return static_cast<std::uint32_t>(at - text.data());
  }
  [[nodiscard]] Span token() const { return {offset_of(token_begin), offset_of(token_end)}; }
  [[nodiscard]] std::string_view token_text() const { return {token_begin, token_end}; }
  [[nodiscard]] schema::SchemaNode& schema() const { return nodes.at<schema::SchemaNode>(0); }
  [[nodiscard]] schema::TypeNode& type_node(Ref ref) const {
    return nodes.at<schema::TypeNode>(ref);
  }
  [[nodiscard]] Type type_view(Ref ref) const { return Type({nodes.data(), ref}); }
  /// Whether the current item's type is a stand-in, about which nothing more should be said.
  [[nodiscard]] bool has_bad_type() const { return last_type_error > item; }

  /// Moves a group's items from the stack into the block.
  schema::RefList take_group(Group group) {
    const std::uint32_t bytes = stack.size() - group.mark;
    const auto count = static_cast<std::uint32_t>(bytes / sizeof(Ref));
    stack.shrink_to(group.mark);
    if (count == 1) return {1, stack.at<Ref>(group.mark)};
    return {count, nodes.add_bytes_from(stack, group.mark, bytes)};
  }

  schema::TextRef add_text(std::string_view bytes) {
    return {nodes.add_bytes(bytes.data(), bytes.size()), static_cast<std::uint32_t>(bytes.size())};
  }

  void report(Diagnostic&& error);
  /// Reports an error after which the current item's type is a stand-in.
  void report_in_type(Diagnostic&& error);
  /// Reports `what` at `span` unless all the wanted releases have `feature`.
  void require(TorchRange feature, Span span, std::string_view what);
  /// The text's tokens, from the one before the current item on.
  const Tokens& tokens();

  const ParseOptions& options;
  std::string_view text;  // the padded copy in the block
  std::vector<Diagnostic> errors;
  Tokens item_tokens;
  Arena<1024> stack;  // of `Ref`
  Arena<8192> nodes;
};

}  // namespace schemacheck::grammar
