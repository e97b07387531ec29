#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "checker/run.hpp"
#include "workspace/gitignore.hpp"

namespace schemacheck::registration {
namespace {

constexpr std::string_view sample_python = R"py(import torch
from torch.library import (Library as L, custom_op)
n = "f"; lib = L("lab", "DEF")
lib.define(f"{n}(Tensor x, " 'str s=\'\x41\') -> ()', tags=(torch.Tag.out,))
def _add(s): lib.define(s)
_add(r"""g() -> ()""")  # schemacheck: ignore[parse]
@custom_op("lab::h", mutates_args=["x"], schema="(Tensor! x) -> ()")
def h(x: Tensor, *, y=lambda a: 1):
    for i in x: x[i].add_(1); torch.abs(x, out=y)
    a, *b = torch.ops.lab.f(x, s="")[0]
lib.impl("f", h, "CPU")
)py";

constexpr std::string_view sample_yaml = R"yaml(custom:
  - func: &a "f(str s=\"\u00e9\",\
      int a) -> ()"  # schemacheck: ignore[parse]
    since: [v2.1, newest]
  - func: >
      g(Tensor x)
        -> ()
  - {func: 'h(str s=''é'') -> ()', ? [a]: *a}
)yaml";

checker::Run read_as(support::Language language, std::string_view text) {
  return checker::check({{{"ops", language, true}, std::string(text)}}, {});
}

bool spans_lie_inside(const checker::Run& run) {
  std::vector<Span> spans;
  for (const support::Finding& finding : run.findings) spans.push_back(finding.diagnostic.span);
  for (const Skipped& skipped : run.skipped) spans.push_back(skipped.where.span);
  for (const auto& unit : run.project->units()) {
    spans.insert(spans.end(), unit->directive_comments.begin(), unit->directive_comments.end());
    for (const OperatorUse& use : unit->uses) spans.push_back(use.where.span);
    for (const Definition& definition : unit->definitions) {
      spans.push_back(definition.statement.span);
      for (std::uint32_t at = 0; at < definition.schema.text().size(); ++at) {
        spans.push_back(definition.schema.to_file(Span{at, at + 1}));
      }
    }
  }
  const std::size_t size = run.files.front().source.text().size();
  return std::all_of(spans.begin(), spans.end(),
                     [&](Span span) { return span.begin <= span.end && span.end <= size; });
}

bool survives_reading(std::string_view text) {
  return spans_lie_inside(read_as(support::Language::Python, text)) &&
         spans_lie_inside(read_as(support::Language::Yaml, text));
}

TEST(DamagedText, EveryTruncationIsRead) {
  EXPECT_EQ(read_as(support::Language::Python, sample_python).tallies[0].schemas, 3U);
  EXPECT_EQ(read_as(support::Language::Yaml, sample_yaml).tallies[0].schemas, 3U);
  for (const std::string_view sample : {sample_python, sample_yaml}) {
    for (std::size_t size = 0; size <= sample.size(); ++size) {
      EXPECT_TRUE(survives_reading(std::string(sample.substr(0, size)))) << size;
    }
  }
}

TEST(DamagedText, AnyChangeOfBytesIsRead) {
  EXPECT_TRUE(
      rc::check([](bool is_yaml, const std::vector<std::pair<unsigned, unsigned>>& changes) {
        constexpr std::string_view bytes = "\"'\\(){}[],:=#@*.\n\r \t\xFF\xC3";
        std::string text(is_yaml ? sample_yaml : sample_python);
        for (std::size_t i = 0; i < changes.size() % 8; ++i) {
          text[changes[i].first % text.size()] = bytes[changes[i].second % bytes.size()];
        }
        RC_ASSERT(survives_reading(text));
      }));
}

TEST(DamagedText, StarsInIgnorePatternsDoNotMultiply) {
  std::string stars;
  std::string folders;
  for (int i = 0; i < 100; ++i) {
    stars += "*a";
    folders += "**/a/";
  }
  workspace::IgnoreRules rules;
  rules.add(stars + "b*\n" + folders + "b");
  std::vector<std::string_view> path(300, "a");
  const std::string name(250, 'a');
  path.back() = name;
  EXPECT_EQ(rules.match(path, false), workspace::IgnoreRules::Verdict::Unmatched);
  path.back() = "b";
  EXPECT_EQ(rules.match(path, false), workspace::IgnoreRules::Verdict::Ignored);
}

}  // namespace
}  // namespace schemacheck::registration
