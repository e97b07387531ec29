#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "checker/run.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/findings.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"

namespace schemacheck::fuzz {
namespace {

// The registrations come first, so that the input cannot hide them.
constexpr std::string_view cpp_form = R"(void run(Tensor out, Tensor x, Tensor y, bool flag);
TORCH_LIBRARY(lab, m) {{
  m.def("plain(Tensor! out, Tensor x, Tensor y, bool flag) -> Tensor"); m.impl("plain", &run);
  m.def("marked(Tensor! out, Tensor x, Tensor! y, bool flag) -> Tensor"); m.impl("marked", &run);
}}
{}
Tensor run(Tensor out, Tensor x, Tensor y, bool flag) {{ out.zero_(); {}
}})";

constexpr std::string_view python_form = R"(import torch, triton, triton.language as tl
lib = torch.library.Library("lab", "DEF")
lib.define("plain(Tensor! out, Tensor x, Tensor y, bool flag) -> Tensor")
lib.define("marked(Tensor! out, Tensor x, Tensor! y, bool flag) -> Tensor")
{}
@torch.library.impl(lib, "plain", "CPU")
@torch.library.impl(lib, "marked", "CPU")
def run(out, x, y, flag):
 out.zero_()
 {}
)";

bool has_finding(const checker::Run& run, std::string_view code, std::string_view op) {
  return std::ranges::any_of(run.findings, [&](const support::Finding& finding) {
    const std::string& message = finding.diagnostic.message;
    return finding.diagnostic.code == code && message.find(op) != std::string::npos &&
           message.find("`y`") != std::string::npos;
  });
}

}  // namespace

/// The input is what precedes a kernel, a form feed, and the kernel's statements. An even variant
/// is C++, and an odd one Python.
void check_bodies(std::string_view input) {
  const bool is_cpp = take_variant(input) % 2 == 0;
  const std::size_t cut = input.find('\f');
  const std::string_view before = cut == std::string_view::npos ? "" : input.substr(0, cut);
  const std::string_view statements = input.substr(cut + 1);
  const std::string text = is_cpp ? "\fc" + fmt::format(cpp_form, before, statements)
                                  : "\fp" + fmt::format(python_form, before, statements);
  const checker::Run run = checker::check(files_of(text), settings_of(0));
  require_findings(run.findings, run.files);
  require(!has_finding(run, "unmarked-write", "`lab::plain`") ||
              !has_finding(run, "needless-write", "`lab::marked`"),
          "a tensor is not both written and only read");
}

}  // namespace schemacheck::fuzz
