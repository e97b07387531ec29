#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <nlohmann/json.hpp>

#include "checker/job.hpp"
#include "report/annotations.hpp"
#include "server/live_project.hpp"
#include "server/server.hpp"

namespace schemacheck::server {
namespace {

using Json = nlohmann::json;
using Texts = std::map<std::string, std::string>;

/// Each file depends on others: by an include, an import, a binding or a call.
const Texts& lab_files() {
  static const Texts files{
      {"ops.cpp",
       "#include \"kernels.h\"\n"
       "TORCH_LIBRARY(lab, m) {\n"
       "  m.def(BLUR);\n"
       "  m.impl(\"blur\", &blur);\n"
       "  m.def(\"fill(Tensor out, float v) -> Tensor\");\n"
       "  m.impl(\"fill\", &fill);\n"
       "}\n"},
      {"kernels.h",
       "#define BLUR \"blur(Tensor x, int radius) -> Tensor\"\n"
       "at::Tensor blur(const at::Tensor& x, int64_t radius);\n"
       "at::Tensor fill(at::Tensor out, double v);\n"},
      {"fill.cu",
       "#include \"kernels.h\"\n"
       "at::Tensor fill(at::Tensor out, double v) {\n"
       "  out.fill_(v);\n"
       "  return out;\n"
       "}\n"},
      {"library.py",
       "import torch\nlib = torch.library.Library(\"py\", \"DEF\")\nNAME = \"scale\"\n"},
      {"ops.py",
       "import torch\n"
       "from library import NAME, lib\n"
       "lib.define(NAME + \"(Tensor x, float by) -> Tensor\")\n"
       "@torch.library.register_fake(\"lab::blur\")\n"
       "def fake(x, radius):\n"
       "    return torch.empty_like(x)\n"},
      {"model.py",
       "import torch\n"
       "y = torch.ops.lab.blur(x, 2)\n"
       "z = torch.ops.py.scale(y)  # schemacheck: ignore[call-mismatch]\n"},
      {"setup.py",
       "from torch.utils.cpp_extension import CppExtension\n"
       "setup(ext_modules=[CppExtension(\"lab\", [\"more.cpp\"])])\n"},
      {"more.cpp",
       "TORCH_LIBRARY_FRAGMENT(TORCH_EXTENSION_NAME, m) { m.def(\"scale(int n) -> int\"); }\n"},
      {"ops.yaml", "- func: lab::pad(Tensor x, int n) -> Tensor\n"},
      {"ops.txt", "lab::log(Tensor x) -> ()\nlab::crop(Tensor x, int n) -> Tensor\n"}};
  return files;
}

Json position_in(const std::string& text, std::size_t offset) {
  const std::string before = text.substr(0, offset);
  return {{"line", std::count(before.begin(), before.end(), '\n')},
          {"character", offset - (before.rfind('\n') + 1)}};
}

/// A server on a folder, beside the plain account of what is on disk and in the buffers.
class EditingSession {
 public:
  EditingSession() {
    std::string pattern = std::filesystem::temp_directory_path() / "editor-XXXXXX";
    folder_ = std::filesystem::canonical(::mkdtemp(pattern.data()));
    for (const auto& [name, text] : lab_files()) save(name, text);
    Json params{{"rootUri", uri("")}};
    params["capabilities"]["textDocument"]["publishDiagnostics"]["relatedInformation"] = true;
    server_.receive(Json{{"id", 1}, {"method", "initialize"}, {"params", params}}.dump());
    notify("initialized", {});
  }
  EditingSession(const EditingSession&) = delete;
  EditingSession& operator=(const EditingSession&) = delete;
  ~EditingSession() { std::filesystem::remove_all(folder_); }

  /// Opens the file if need be, and replaces a part.
  void edit(const std::string& name, std::size_t at, std::size_t size, const std::string& text) {
    if (!buffers_.contains(name)) {
      buffers_[name] = disk_.contains(name) ? disk_[name] : lab_files().at(name);
      notify("textDocument/didOpen",
             {{"textDocument", {{"uri", uri(name)}, {"text", buffers_[name]}}}});
    }
    std::string& buffer = buffers_[name];
    at %= buffer.size() + 1;
    const Json range{{"start", position_in(buffer, at)},
                     {"end", position_in(buffer, std::min(at + size, buffer.size()))}};
    buffer.replace(at, size, text);
    notify("textDocument/didChange", {{"textDocument", {{"uri", uri(name)}}},
                                      {"contentChanges", {{{"range", range}, {"text", text}}}}});
  }

  void replace(const std::string& name, const std::string& from, const std::string& to) {
    edit(name, 0, 0, "");
    const std::size_t at = buffers_[name].find(from);
    if (at != std::string::npos) edit(name, at, from.size(), to);
  }

  void close(const std::string& name) {
    buffers_.erase(name);
    notify("textDocument/didClose", {{"textDocument", {{"uri", uri(name)}}}});
  }

  void save(const std::string& name, const std::string& text) {
    std::ofstream(folder_ / name) << (disk_[name] =
                                          buffers_.contains(name) ? buffers_[name] : text);
    notify("textDocument/didSave", {{"textDocument", {{"uri", uri(name)}}}});
  }

  void remove(const std::string& name) {
    disk_.erase(name);
    std::filesystem::remove(folder_ / name);
    notify("workspace/didChangeWatchedFiles", {{"changes", {{{"uri", uri(name)}}}}});
  }

  std::multiset<std::string> published() {
    server_.work();
    std::multiset<std::string> findings;
    for (const auto& [file, diagnostics] : published_) {
      for (const Json& found : diagnostics) {
        findings.insert(describe(file, found["range"]["start"], found["code"], found["message"]));
      }
    }
    return findings;
  }

  [[nodiscard]] std::multiset<std::string> of_fresh_run() const {
    Texts texts = buffers_;
    texts.insert(disk_.begin(), disk_.end());
    workspace::Listing listing;
    for (const auto& [name, text] : texts) {
      const workspace::Language language =
          workspace::language_of(name).value_or(workspace::Language::List);
      listing.inputs.push_back({{folder_ / name, language}, text});
    }
    checker::Job job(std::move(listing), {});
    const checker::Run run = job.check().run;
    std::multiset<std::string> findings;
    for (const support::Finding& finding : run.findings) {
      const workspace::File& file = run.files[finding.file];
      const Diagnostic& found = finding.diagnostic;
      findings.insert(describe("file://" + file.path,
                               position_in(std::string(file.source.text()), found.span.begin),
                               std::string(found.code), report::message_with_notes(found)));
    }
    return findings;
  }

 private:
  static std::string describe(const std::string& uri, const Json& start, const std::string& code,
                              const std::string& message) {
    return fmt::format("{} {} {}: {}", uri, start.dump(), code, message);
  }

  [[nodiscard]] std::string uri(const std::string& name) const {
    return "file://" + (folder_ / name).string();
  }

  void notify(const char* method, const Json& params) {
    server_.receive(Json{{"method", method}, {"params", params}}.dump());
  }

  std::filesystem::path folder_;
  Texts disk_;
  Texts buffers_;
  std::map<std::string, Json> published_;
  Server server_{{.isolated = true}, [this](std::string_view body) {
                   const Json message = Json::parse(body);
                   if (!message.contains("method")) return;
                   EXPECT_EQ(message["method"], "textDocument/publishDiagnostics") << body;
                   published_[message["params"].at("uri")] = message["params"]["diagnostics"];
                 }};
};

void take_step(EditingSession& session, const std::vector<std::size_t>& choices) {
  static const std::vector<std::string> words{
      "int", "float", "int64_t", "double", "Tensor", "Tensor(a!)", "blur", "fill", "scale",
      "lab", "py",    "radius",  ", ",     "\"",     "(",          "\n",   "#",    ""};
  const auto& [name, original] =
      *std::next(lab_files().begin(), static_cast<std::ptrdiff_t>(choices[0] % lab_files().size()));
  const std::string& word = words[choices[2] % words.size()];
  RC_LOG() << name << ' ' << choices[1] % 10 << ' ' << word << ' ' << choices[3] << '\n';
  switch (choices[1] % 10) {
    case 0: return session.close(name);
    case 1: return session.remove(name);
    case 2: return session.save(name, original);
    case 3: return session.edit(name, 0, SIZE_MAX, original);
    case 4:
    case 5: return session.edit(name, choices[3], choices[3] % 9, word);
    default: return session.replace(name, words[choices[3] % words.size()], word);
  }
}

TEST(Editor, AfterAnyEditsItHasTheFindingsOfAFreshRun) {
  ::setenv("RC_PARAMS", "seed=1 max_success=150 max_size=400", 0);
  std::set<std::string> seen;
  EXPECT_TRUE(rc::check([&] {
    const auto choice = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, 720));
    const auto step = rc::gen::container<std::vector<std::size_t>>(5, choice);
    const auto steps =
        *rc::gen::scale(0.04, rc::gen::container<std::vector<std::vector<std::size_t>>>(step));
    EditingSession session;
    for (const std::vector<std::size_t>& choices : steps) {
      take_step(session, choices);
      if (choices[4] % 3 == 0) RC_ASSERT(session.published() == session.of_fresh_run());
    }
    RC_ASSERT(session.published() == session.of_fresh_run());
    for (const std::string& finding : session.published())
      seen.insert(finding.substr(finding.find('}')));
  }));
  EXPECT_GT(seen.size(), 30U) << "the edits should give many different findings";
}

TEST(Editor, ItKeepsNothingOfAFileThatIsGone) {
  std::string pattern = std::filesystem::temp_directory_path() / "editor-XXXXXX";
  const std::filesystem::path folder = std::filesystem::canonical(::mkdtemp(pattern.data()));
  LiveProject project(folder, {.isolated = true});
  for (const char* name : {"a.py", "b.py", "c.py"}) {
    std::ofstream(folder / name) << lab_files().at("model.py");
    project.look_at_disk();
    EXPECT_EQ(project.outcome().run.files.size(), 1U);
    std::filesystem::remove(folder / name);
  }
  std::filesystem::remove(folder);
}

}  // namespace
}  // namespace schemacheck::server
