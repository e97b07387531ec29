#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

namespace schemacheck::test {

/// A schema with one mistake between « and », or a clean one without.
struct Case {
  std::string_view code;
  std::string_view marked;
  std::string_view repair{};  ///< `safe` or `guess`, a space, and the repaired schema.
};

inline std::string without_marks(std::string_view marked) {
  std::string text(marked);
  for (const std::string_view mark : {"«", "»"}) {
    if (const auto at = text.find(mark); at != std::string::npos) text.erase(at, mark.size());
  }
  return text;
}

inline std::string with_fix(std::string text, const Fix& fix) {
  for (auto edit = fix.edits.rbegin(); edit != fix.edits.rend(); ++edit) {
    text.replace(edit->span.begin, edit->span.size(), edit->text);
  }
  return text;
}

inline std::vector<Diagnostic> findings(const std::string& text,
                                        const ValidateOptions& options = {},
                                        Dialect dialect = Dialect::Library) {
  const ParseResult parsed = parse(text, {.dialect = dialect});
  return parsed ? validate(*parsed, options) : parsed.diagnostics();
}

inline void expect_cases(const std::vector<Case>& cases, const ValidateOptions& options = {},
                         Dialect dialect = Dialect::Library) {
  for (const Case& expected : cases) {
    SCOPED_TRACE(expected.marked);
    const std::string text = without_marks(expected.marked);
    const std::vector<Diagnostic> found = findings(text, options, dialect);
    std::string codes;
    for (const Diagnostic& diagnostic : found) codes += diagnostic.code;
    EXPECT_EQ(codes, expected.code);
    if (found.size() != 1) continue;

    const Diagnostic& only = found.front();
    EXPECT_EQ(std::string(text).insert(only.span.end, "»").insert(only.span.begin, "«"),
              expected.marked);
    const std::string repaired = only.fix ? with_fix(text, *only.fix) : "";
    EXPECT_EQ(only.fix ? (only.fix->safe ? "safe " : "guess ") + repaired : "", expected.repair);
    if (only.fix) {
      EXPECT_TRUE(findings(repaired, options, dialect).empty());
    }
  }
}

}  // namespace schemacheck::test
