#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <tuple>

#include <gtest/gtest.h>

#include <schemacheck/checker.hpp>
#include <schemacheck/format.hpp>

namespace schemacheck {
namespace {

Checker isolated(decltype(CheckerOptions::settings) settings = {}) {
  return Checker({.settings = std::move(settings), .isolated = true});
}

Files lab_project() {
  return {
      .texts = {{"ops.cpp",
                 "at::Tensor blur(const at::Tensor& x, double radius);\n"
                 "TORCH_LIBRARY(lab, m) { m.def(\"blur(Tensor x, int radius=0x2) -> Tensor\"); }\n"
                 "TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl(\"blur\", &blur); }\n"}}};
}

class OnDisk : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(::mkdtemp(folder.data()), nullptr);
    path = folder + "/ops.txt";
    std::ofstream(path) << "lab::f(int64_t n) -> Tensor\n";
  }
  void TearDown() override { std::filesystem::remove_all(folder); }
  [[nodiscard]] std::string stored() const {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  std::string folder = testing::TempDir() + "checker.XXXXXX";
  std::string path;
};

TEST(PublicChecker, GivesDiagnosticsAndOperatorsThatOutliveIt) {
  const Report report = isolated().check(lab_project());
  EXPECT_FALSE(report.passed);
  ASSERT_EQ(report.diagnostics.size(), 2U);
  EXPECT_EQ(report.diagnostics[0].fix->edits.at(0).text, "2");
  const FileDiagnostic& mismatch = report.diagnostics[1];
  EXPECT_EQ(mismatch.code, "kernel-mismatch");
  EXPECT_EQ(std::pair(mismatch.place.line, mismatch.place.column), std::pair(3U, 51U));
  EXPECT_EQ(mismatch.notes.back().place->line, 1U);
  EXPECT_EQ(format(report.operators.at(0).schema), "lab::blur(Tensor x, int radius=0x2) -> Tensor");
  EXPECT_EQ(report.operators[0].place.column, 32U);
}

TEST(PublicChecker, RendersEachFormat) {
  using enum OutputFormat;
  const Report report = isolated({{"select", {"correctness"}}}).check(lab_project());
  EXPECT_EQ(report.render(Short),
            "ops.cpp:2:58: error[misread-number]: PyTorch reads `0x2` as 0\n");
  EXPECT_TRUE(report.render().starts_with("error[misread-number]"));
  EXPECT_TRUE(report.render(Human, true).starts_with("\033["));
  EXPECT_TRUE(report.render(Json).starts_with("{\"version\":1,"));
  EXPECT_NE(report.render(Sarif).find("\"2.1.0\""), std::string::npos);
  EXPECT_TRUE(report.render(Github).starts_with("::error "));
  EXPECT_EQ(report.render(Markdown), report.render(Human));
  EXPECT_EQ(isolated().list(lab_project()).render(),
            "lab::blur(Tensor x, int radius=0x2) -> Tensor\n");
}

TEST(PublicChecker, NeverPassesAJobThatItCouldNotDo) {
  const auto failure_of = [](const BasicReport& report) {
    EXPECT_FALSE(report.passed);
    EXPECT_NE(report.render(OutputFormat::Json).find(report.failures.at(0)), std::string::npos);
    return report.failures.at(0);
  };
  EXPECT_EQ(failure_of(isolated().check({})), "no files were named");
  EXPECT_NE(failure_of(isolated().list({{"absent.txt"}})).find("absent.txt"), std::string::npos);
  EXPECT_NE(failure_of(isolated({{"torch", {"9"}}}).fix(lab_project())).find("torch"),
            std::string::npos);
  EXPECT_EQ(failure_of(isolated().diff({}, lab_project())), "no files were named");
}

TEST(PublicChecker, ComparesTwoVersions) {
  const Files snapshot{.texts = {{"old.txt", "lab::blur(Tensor x, int radius=1) -> Tensor\n"}}};
  const DiffReport report = isolated().diff(snapshot, lab_project());
  EXPECT_FALSE(report.passed);
  const OperatorDiff& blur = report.operators.at(0);
  EXPECT_TRUE(blur.breaking && !blur.allowed && !blur.torch_backward);
  EXPECT_EQ(blur.changes.at(0).code, "default-changed");
  EXPECT_EQ(blur.changes[0].place.file, "ops.cpp");
  EXPECT_NE(report.render(OutputFormat::Markdown).find("lab::blur"), std::string::npos);
  EXPECT_TRUE(isolated().diff(snapshot, snapshot).passed);
}

TEST(PublicChecker, ThreadsShareOne) {
  const Checker checker = isolated();
  const Report shared = checker.check(lab_project());
  const auto render_both = [&] { return shared.render() + checker.check(lab_project()).render(); };
  std::future<std::string> other = std::async(std::launch::async, render_both);
  const std::string ours = render_both();
  EXPECT_EQ(ours, other.get());
}

TEST_F(OnDisk, ATextStandsInForItsFile) {
  const Report report = isolated().check({{folder}, {{path, "lab::f(int n) -> Tensor\n"}}});
  EXPECT_TRUE(report.passed);
  EXPECT_EQ(report.operators.size(), 1U);
}

TEST_F(OnDisk, FixesAreWrittenOnlyOnRequestAndOnlyOverTheirOwnBytes) {
  const Report report = isolated().fix({{path}});
  EXPECT_TRUE(report.passed);
  const FileChange& change = report.changes.at(0);
  EXPECT_NE(change.patch().find("+lab::f(int n) -> Tensor\n"), std::string::npos);
  EXPECT_EQ(stored(), change.before);
  EXPECT_EQ(change.write(), std::nullopt);
  EXPECT_EQ(stored(), "lab::f(int n) -> Tensor\n");
  std::ofstream(path) << "# edited\n";
  EXPECT_NE(change.write(), std::nullopt);
  EXPECT_EQ(stored(), "# edited\n");
}

TEST_F(OnDisk, DeliversFixesAsAPatchOrToTheFile) {
  const Report previewed = isolated().fix({{path}}, Delivery::Patch);
  EXPECT_FALSE(previewed.passed);
  EXPECT_EQ(previewed.render(), previewed.changes.at(0).patch());
  EXPECT_EQ(stored(), "lab::f(int64_t n) -> Tensor\n");

  const Report written = isolated().fix({{path}}, Delivery::Write);
  EXPECT_TRUE(written.passed);
  EXPECT_TRUE(written.render().starts_with("applied 1 fix in 1 file\n"));
  EXPECT_EQ(format(written.operators.at(0).schema), "lab::f(int n) -> Tensor");
  EXPECT_EQ(stored(), "lab::f(int n) -> Tensor\n");
}

TEST_F(OnDisk, FormatsAndPassesOnlyOnceThatIsWritten) {
  std::ofstream(path) << "lab::f( int n )->Tensor\n";
  const Report report = isolated().format({{folder}});
  EXPECT_FALSE(report.passed);
  EXPECT_EQ(report.changes.at(0).after, "lab::f(int n) -> Tensor\n");
  EXPECT_EQ(stored(), report.changes[0].before);
  EXPECT_TRUE(isolated().format({{folder}}, Delivery::Write).passed);
  EXPECT_EQ(stored(), report.changes[0].after);
}

TEST_F(OnDisk, StoresABaselineButNotOfFixesThatAreNotWritten) {
  const BaselineUpdate store{BaselineUpdate::Kind::Write, folder + "/known.json"};
  EXPECT_EQ(isolated().fix({{path}}, Delivery::Report, store).failures.size(), 1U);
  EXPECT_FALSE(std::filesystem::exists(store.file));
  EXPECT_TRUE(isolated().check({{path}}, store).passed);
  EXPECT_TRUE(isolated({{"baseline", {store.file}}}).check({{path}}).passed);
  EXPECT_FALSE(isolated().check({{path}}).passed);
}

TEST(PublicChecker, PrintsAsTheCommandDoes) {
  const auto printed = [](const BasicReport& report) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = report.print();
    return std::tuple{status, testing::internal::GetCapturedStdout(),
                      testing::internal::GetCapturedStderr()};
  };
  const Checker quick({.settings = {{"format", {"json"}}}, .isolated = true, .render_only = true});
  const std::string json = isolated().check(lab_project()).render(OutputFormat::Json);
  EXPECT_TRUE(quick.check(lab_project()).diagnostics.empty());
  EXPECT_EQ(printed(quick.check(lab_project())), std::tuple(1, json, ""));
  EXPECT_EQ(printed(quick.check({})),
            std::tuple(2, "", "schemacheck: error: no files were named\n"));
}

TEST(PublicChecker, ExplainsRulesAndKnowsItsSettings) {
  EXPECT_TRUE(isolated().explain("no-effect").render().starts_with("no-effect (group correctness"));
  EXPECT_TRUE(isolated().explain("calls").render().starts_with("call-mismatch "));
  EXPECT_EQ(isolated().explain("no-efect").failures.at(0),
            "unknown rule `no-efect`; did you mean `no-effect`?");
  for (const Setting& setting : known_settings()) {
    if (!setting.value_name.empty()) continue;
    EXPECT_TRUE(isolated({{std::string(setting.key), {"true"}}}).explain().passed) << setting.key;
  }
}

}  // namespace
}  // namespace schemacheck
