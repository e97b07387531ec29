#include <algorithm>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/findings.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "settings/settings_file.hpp"

namespace schemacheck::fuzz {
namespace {

constexpr std::string_view python_pair =
    "\fpimport acme, math, torch, triton\n"
    "torch.library.define('lab::run', '{0}')\n"
    "@torch.library.impl('lab::run', 'cuda')\n"
    "def run(x, y, n, flag, dims, dtype):\n {1}\n"
    "@torch.library.register_fake('lab::run')\n"
    "def run_fake(x, y, n, flag, dims, dtype):\n {2}\n";
constexpr std::string_view cpp_pair =
    "\fcTORCH_LIBRARY(lab, m) {{ m.def(\"run{0}\");\n"
    "m.impl(\"run\", c10::kCUDA, &run); m.impl(\"run\", c10::kMeta, &run_meta); }}\n";
constexpr std::string_view cpp_function =
    "std::tuple<at::Tensor, at::Tensor> {}(at::Tensor x, std::optional<at::Tensor> y, int64_t n, "
    "bool flag, at::IntArrayRef dims, at::ScalarType dtype) {{ {}\n}}\n";
constexpr std::string_view signature =
    "(Tensor x, Tensor? y, int n, bool flag, int[] dims, ScalarType dtype) -> (Tensor, Tensor)";

std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  const std::size_t cut = input.find('\f');
  return {input.substr(0, cut), input.substr(cut + 1)};
}

/// Says whether the fake is found to differ.
bool differs(bool is_cpp, std::string_view kernel, std::string_view fake,
             settings::Settings settings) {
  std::string text = fmt::format(python_pair, signature, kernel, fake);
  if (is_cpp) {
    text = fmt::format(cpp_pair, signature);
    text.insert(
        2, fmt::format(cpp_function, "run", kernel) + fmt::format(cpp_function, "run_meta", fake));
  }
  settings.rules = {};
  for (const char* code :
       {"fake-shape", "fake-dtype", "fake-device", "fake-strides", "fake-alias", "unmarked-write"})
    settings.rules.enable(code);
  const checker::Run run = checker::check(files_of(text), settings);
  require_findings(run.findings, run.files);
  return std::ranges::any_of(run.findings, [](const support::Finding& finding) {
    return std::string_view(finding.diagnostic.code).starts_with("fake-");
  });
}

}  // namespace

/// The input is a kernel's statements, a form feed, and a fake's. An even variant is C++, and an
/// odd one Python.
void check_results(std::string_view input) {
  const bool is_cpp = take_variant(input) % 2 == 0;
  const auto [kernel, fake] = halves(input);
  const bool is_different = differs(is_cpp, kernel, fake, settings_of(0));
  // The text could end its function, or name the operator.
  const auto has = [&](std::string_view word) { return input.find(word) != std::string::npos; };
  const bool is_intact = !has("#") && !has("run") && !has("/*") && !has("\"\"") && !has("''") &&
                         !has("\\") &&
                         std::ranges::count(input, '{') == std::ranges::count(input, '}');
  require(!is_different || kernel != fake || !is_intact,
          "a fake with the kernel's own text agrees with it", input);
}

/// The input is the keys of a model for `acme.f`, a form feed, and the arguments of a call of it.
void check_models(std::string_view input) {
  const bool is_cpp = take_variant(input) % 2 == 0;
  const auto [keys, arguments] = halves(input);
  settings::Settings settings = settings_of(0);
  try {
    settings::apply_text(fmt::format("[[models]]\nfunctions = 'acme.f'\n{}", keys),
                         "schemacheck.toml", settings);
  } catch (const std::runtime_error& error) {
    const std::string_view message = error.what();
    return require(message.find("schemacheck.toml:") != std::string_view::npos,
                   "a refusal names its line", message);
  }
  if (is_cpp) {
    differs(true, fmt::format("auto r = acme::f({}); return {{r, r * 2}};", arguments),
            "return {at::empty_like(x), x};", settings);
  } else {
    differs(false, fmt::format("r = acme.f({}); return r, x.new_empty(r)", arguments),
            "return torch.empty_like(x), x", settings);
  }
}

}  // namespace schemacheck::fuzz
