#include <gtest/gtest.h>

#include <schemacheck/schemacheck.hpp>

namespace schemacheck {
namespace {

Registry holding(std::string_view text) {
  Registry registry;
  registry.add(*parse(text));
  return registry;
}

TEST(TemporaryRegistries, LeaveTheirSchemasToTheChanges) {
  const std::string_view before = "lab::f(int a) -> ()";
  const std::string_view after = "lab::f(int b) -> ()";
  const Registry kept_before = holding(before);
  const Registry kept_after = holding(after);
  const OperatorChange both = compare(holding(before), holding(after)).at(0);
  const OperatorChange old_only = compare(holding(before), kept_after).at(0);
  const OperatorChange new_only = compare(kept_before, holding(after)).at(0);
  for (const OperatorChange& change : {both, old_only, new_only}) {
    EXPECT_EQ(change.old_schema->text(), before);
    EXPECT_EQ(change.new_schema->text(), after);
  }
  EXPECT_EQ(old_only.new_schema, kept_after.find("lab::f"));
  EXPECT_EQ(new_only.old_schema, kept_before.find("lab::f"));
  EXPECT_EQ(compare(holding(before), Registry()).at(0).new_schema, nullptr);
}

}  // namespace
}  // namespace schemacheck
