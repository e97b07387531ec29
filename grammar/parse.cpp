// The one translation unit that instantiates the grammar.

#include <schemacheck/parse.hpp>

#include <algorithm>
#include <cstring>
#include <map>

#include "grammar/advice/characters.hpp"
#include "grammar/advice/draft.hpp"
#include "grammar/advice/line_breaks.hpp"
#include "grammar/productions.hpp"
#include "support/utf8.hpp"

namespace schemacheck {
namespace grammar {
namespace {

/// Starts a block: its root, then the text and the padding that the scanners rely on.
char* start_block(Builder& builder, std::string_view text) {
  builder.nodes.allocate(schema::text_offset + text.size() + text_padding);
  // In two halves, because GCC would clear the whole with a slow `rep stos`.
  constexpr std::size_t half = 48;
  static_assert(sizeof(schema::SchemaNode) <= 2 * half &&
                2 * half <= schema::text_offset + text_padding);
  std::memset(builder.nodes.data(), 0, half);
  std::memset(builder.nodes.data() + half, 0, half);
  builder.schema().text_size = static_cast<std::uint32_t>(text.size());
  builder.schema().dialect = builder.options.dialect;
  char* const copy = &builder.nodes.at<char>(schema::text_offset);
  std::memset(copy + text.size(), 0, text_padding);
  std::copy(text.begin(), text.end(), copy);
  builder.text = {copy, text.size()};
  builder.token_begin = builder.token_end = copy;
  return copy;
}

void reset(Builder& builder) {
  static_cast<Progress&>(builder) = {};
  builder.errors.clear();
  builder.stack.clear();
  builder.nodes.clear();
}

template <const auto& Production>
[[gnu::flatten, gnu::noinline]] void run(Builder& builder) {
  const char* first = skip_spaces(builder.text.data());
  const char* const last = builder.text.data() + builder.text.size();
  // Every way to fail is recorded in `builder.errors`.
  Production.parse(first, last, x3::make_context<BuilderTag>(builder), x3::unused, x3::unused);
}

using Run = void (*)(Builder&);

[[gnu::noinline]] void run_on_mended_copy(Builder& builder, std::string_view text,
                                          Run run_grammar) {
  reset(builder);
  builder.characters = Characters::Plain;
  advice::Mending mending = advice::mend_characters(text, start_block(builder, text));
  run_grammar(builder);
  advice::merge_errors(mending, builder.errors);
  if (!builder.errors.empty()) return;
  std::ranges::copy(text, &builder.nodes.at<char>(schema::text_offset));
  builder.text =
      schema::text_at(builder.nodes.data(), {schema::text_offset, builder.schema().text_size});
  builder.errors = advice::find_stray_line_breaks(builder.text);
}

[[gnu::noinline]] void sort_errors(std::vector<Diagnostic>& errors) {
  const auto begin_of = [](const Diagnostic& error) { return error.span.begin; };
  if (std::ranges::is_sorted(errors, {}, begin_of)) return;
  // `std::stable_sort` would add a twentieth to the size of a program.
  std::multimap<std::uint32_t, Diagnostic> sorted;
  for (Diagnostic& error : errors) sorted.emplace(error.span.begin, std::move(error));
  auto next = sorted.begin();
  for (Diagnostic& error : errors) error = std::move(next++->second);
}

[[gnu::cold]] Diagnostic too_long(std::string_view text, std::uint32_t limit) {
  const Span first_too_many = support::character_around(text, limit);
  return advice::error(codes::schema_too_long, first_too_many,
                       "the schema has {} bytes; the limit is {}", text.size(), limit);
}

/// Leaves a whole block in `builder.nodes` and returns true, or leaves `builder.errors`.
[[gnu::always_inline]] inline bool build(Builder& builder, std::string_view text, Run run_grammar) {
  constexpr std::uint32_t safe_for_offsets = 16U << 20U;
  const std::uint32_t limit = std::min(builder.options.max_bytes, safe_for_offsets);
  if (text.size() > limit) [[unlikely]] {
    builder.report(too_long(text, limit));
    return false;
  }
  start_block(builder, text);
  run_grammar(builder);
  if (builder.characters == Characters::NeedMending) run_on_mended_copy(builder, text, run_grammar);
  if (!builder.errors.empty()) {
    sort_errors(builder.errors);
    return false;
  }
  if (builder.last_dropped != 0) list_dropped_aliases(builder);
  builder.schema().block_size = builder.nodes.size();
  return true;
}

Schema copy_block(const Builder& builder) {
  auto* const block = static_cast<std::byte*>(::operator new(builder.nodes.size()));
  std::memcpy(block, builder.nodes.data(), builder.nodes.size());
  return detail::Access::adopt(block);
}

}  // namespace
}  // namespace grammar

ParseResult parse(std::string_view text, const ParseOptions& options) {
  grammar::Builder builder(options);
  if (!grammar::build(builder, text, grammar::run<grammar::productions::schema>)) {
    return ParseResult(std::move(builder.errors));
  }
  return ParseResult(grammar::copy_block(builder));
}

Result<OperatorName> parse_name(std::string_view text, const ParseOptions& options) {
  grammar::Builder builder(options);
  if (!grammar::build(builder, text, grammar::run<grammar::productions::bare_name>)) {
    return Result<OperatorName>(std::move(builder.errors));
  }
  const schema::SchemaNode& schema = builder.schema();
  return Result(OperatorName{std::string(schema::text_at(builder.nodes.data(), schema.name)),
                             std::string(schema.overload_span.in(text))});
}

struct Parser::State {
  explicit State(ParseOptions parse_options) : options(std::move(parse_options)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { lend(nullptr); }

  /// The accepted schema only borrows the builder's block, so it must never free it.
  void lend(std::byte* block) { detail::Access::rebind(*accepted, block); }

  ParseOptions options;
  grammar::Builder builder{options};
  ParseResult refused{std::vector<Diagnostic>()};
  ParseResult accepted{detail::Access::adopt(nullptr)};
};

Parser::Parser(ParseOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;
Parser::~Parser() = default;

const ParseResult& Parser::parse(std::string_view text) {
  grammar::Builder& builder = state_->builder;
  // The text may be part of the last result, which is about to be overwritten.
  if (builder.nodes.contains(text.data())) return parse(std::string(text));
  grammar::reset(builder);
  if (!grammar::build(builder, text, grammar::run<grammar::productions::schema>)) {
    return state_->refused = ParseResult(std::move(builder.errors));
  }
  state_->lend(builder.nodes.data());
  return state_->accepted;
}

}  // namespace schemacheck
