#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <schemacheck/compatibility.hpp>
#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/parts.hpp>

#include "fuzz/support/generator.hpp"

namespace schemacheck::fuzz {
namespace {

using Property = void (*)(SchemaGenerator&);

/// RapidCheck makes and shrinks the generator's choices; fewer and smaller ones give a simpler
/// schema. RC_PARAMS in the environment replaces the fixed seed.
bool holds(Property property) {
  ::setenv("RC_PARAMS", "seed=1 max_success=500 max_size=400", 0);
  return rc::check([property](const std::vector<std::uint8_t>& choices) {
    std::size_t used = 0;
    SchemaGenerator make([&](std::size_t count) {
      return used < choices.size() ? choices[used++] % count : std::size_t{0};
    });
    property(make);
  });
}

Schema must_parse(const std::string& text, const ParseOptions& options = {}) {
  RC_LOG() << text << '\n';
  ParseResult parsed = parse(text, options);
  if (!parsed) RC_FAIL(parsed.diagnostics()[0].message);
  return *std::move(parsed);
}

TEST(Properties, FormatRoundTrips) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    const ParseOptions options{.dialect = static_cast<Dialect>(make.below(3))};
    const Schema schema = must_parse(joined(make.schema()), options);
    const Schema again = must_parse(format(schema), options);
    RC_ASSERT(again == schema);
    RC_ASSERT(again.hash() == schema.hash());
    RC_ASSERT(format(again) == format(schema));
  }));
}

TEST(Properties, PartsRoundTrip) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    const Schema schema = must_parse(joined(make.schema()));
    const ParseResult built = build(parts_of(schema));
    RC_ASSERT(built.has_value());
    RC_ASSERT(*built == schema);
    RC_ASSERT(torch_string(*built) == torch_string(schema));
  }));
}

TEST(Properties, WhitespaceDoesNotMatter) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    const std::vector<std::string> blanks{" ", "\t", "\r\f\v", "\\\n", "\n", " # (note\n"};
    constexpr std::size_t valid_outside_brackets = 4;
    const TokenList tokens = make.schema();
    std::string spaced = "\n";
    int depth = 0;
    for (const std::string& token : tokens) {
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      spaced += token + blanks[make.below(depth > 0 ? blanks.size() : valid_outside_brackets)];
    }
    const Schema tight = must_parse(joined(tokens));
    const Schema loose = must_parse(spaced);
    RC_ASSERT(loose == tight);
    RC_ASSERT(format(loose) == format(tight));
  }));
}

void expect_first_error_at(std::string text, Span span, const std::string& fault) {
  text.replace(span.begin, span.size(), fault);
  RC_LOG() << text << '\n';
  const std::vector<Diagnostic> errors = parse(text).diagnostics();
  RC_ASSERT(!errors.empty());
  RC_ASSERT(errors[0].span.begin == span.begin);
  RC_ASSERT(errors[0].span.size() == fault.size());
}

TEST(Properties, AStrayCharacterIsReportedWhereItStands) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    const TokenList tokens = make.schema();
    const auto split = tokens.begin() + static_cast<std::ptrdiff_t>(make.below(tokens.size() + 1));
    const std::string before = joined({tokens.begin(), split}) + ' ';
    const auto offset = static_cast<std::uint32_t>(before.size());
    expect_first_error_at(before + ' ' + joined({split, tokens.end()}), {offset, offset},
                          make.word_of("\x01 \u00A0 \u200B"));
  }));
}

TEST(Properties, AFaultInAnArgumentIsReportedAtItsToken) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    const std::string text = format(must_parse(joined(make.schema())));
    const Schema schema = must_parse(text);
    for (const Argument argument : schema.arguments()) {
      expect_first_error_at(text, argument.name_span(), "while");
      // `Gizmo int` reads better as a name before its type.
      if (argument.name() != "int") expect_first_error_at(text, argument.type().span(), "Gizmo");
      if (const auto value = argument.default_value()) {
        expect_first_error_at(text, value->span(), "Gizmo");
      }
    }
  }));
}

TEST(Properties, ADefaultedArgumentAtTheEndIsBackwardCompatible) {
  EXPECT_TRUE(holds([](SchemaGenerator& make) {
    std::string text = joined(make.schema());
    const Schema before = must_parse(text);
    RC_PRE(!before.is_vararg());  // which forbids defaults
    const std::uint32_t end = before.arguments_span().end - 1;
    text.insert(end, (text[end - 1] == '(' ? "" : ",") + joined(make.argument(true)));
    const Comparison comparison = compare(before, must_parse(text));
    RC_ASSERT(comparison.torch_backward);
    RC_ASSERT(!comparison.breaking);
    RC_ASSERT(!comparison.changes.empty());
  }));
}

}  // namespace
}  // namespace schemacheck::fuzz
