#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "support/paths.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::workspace {
namespace {

std::vector<Input> python_files(const std::vector<std::string>& paths) {
  std::vector<Input> inputs;
  inputs.reserve(paths.size());
  for (const std::string& path : paths) inputs.push_back({{path, Language::Python}, path});
  return inputs;
}

TEST(Workspace, AChangeRedoesOnlyWhatDependsOnIt) {
  Workspace files(python_files({"a.py", "b.py"}), 100);
  std::vector<std::string> work;
  const support::DerivedMap<FileId, std::size_t> sizes(files.clock(), [&](FileId file) {
    work.emplace_back(files.path(file));
    return files.text(file).size();
  });
  const support::Derived<std::size_t> total(files.clock(), [&] {
    work.emplace_back("total");
    return sizes.get(0) + sizes.get(1);
  });
  const auto work_after = [&](FileId file, const char* text) {
    work.clear();
    files.replace(file, text);
    static_cast<void>(total.get());
    return work;
  };
  using Work = std::vector<std::string>;
  EXPECT_EQ(total.get(), 8U);
  EXPECT_EQ(work_after(1, "longer"), (Work{"b.py", "total"}));
  EXPECT_EQ(total.get(), 10U);
  EXPECT_EQ(work_after(0, "same"), Work{"a.py"});
  EXPECT_EQ(work_after(0, "same"), Work{});
}

TEST(Workspace, AnEqualResultFromOtherFilesFollowsThoseFiles) {
  constexpr FileId count = 200;  // more than there are groups of inputs
  Workspace files(python_files(std::vector<std::string>(count, "a.py")), 100);
  const support::Derived<std::string> chosen(files.clock(), [&] {
    return std::string(files.text(static_cast<FileId>(files.text(0).size())));
  });
  const support::Derived<std::string> shown(files.clock(), [&] { return chosen.get(); });
  for (FileId file = 1; file < 100; ++file) {
    files.replace(file, "same");
    files.replace(0, std::string(file, 'x'));
    EXPECT_EQ(shown.get(), "same");
    files.replace(file + 100, "unread");
    EXPECT_EQ(shown.get(), "same");
    files.replace(file, "other");
    EXPECT_EQ(shown.get(), "other");
    files.replace(file, "same");
    EXPECT_EQ(shown.get(), "same");
  }
}

TEST(Workspace, ANewWalkKeepsTheFileIds) {
  Workspace files(python_files({"b.py", "c.py"}), 100);
  const support::Derived<bool> has_a(files.clock(), [&] { return files.find("a.py").has_value(); });
  EXPECT_FALSE(has_a.get());
  files.set_inputs(python_files({"a.py", "c.py"}));
  EXPECT_TRUE(has_a.get());
  EXPECT_EQ(std::vector(files.files().begin(), files.files().end()), (std::vector<FileId>{2, 1}));
  EXPECT_EQ(files.find("b.py"), std::nullopt);
  EXPECT_EQ(files.text(0), "");
  files.set_inputs(python_files({"b.py"}));
  EXPECT_EQ(files.find("./x/../b.py"), 0U);
  EXPECT_EQ(files.text(0), "b.py");
}

TEST(Workspace, PlainPathsKeepWhatLeadsOutside) {
  EXPECT_EQ(support::plain_path("./a//b/../c.h"), "a/c.h");
  EXPECT_EQ(support::plain_path("a/../../../b"), "../../b");
  EXPECT_EQ(support::plain_path("/a/../b"), "/b");
}

}  // namespace
}  // namespace schemacheck::workspace
