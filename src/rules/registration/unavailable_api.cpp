#include <set>
#include <string_view>

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unavailable_api_rule{
    .code = "unavailable-api",
    .group = "registration",
    .summary =
        "A function, keyword, macro or tag of PyTorch's registration API that a supported release "
        "lacks",
    .harm =
        "On that release the module raises when it is imported, or the C++ file does not compile.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor", tags=torch.Tag.needs_exact_stride))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor", tags=torch.Tag.needs_exact_strides))py",
    .limits =
        "Each name is reported once in a file. A test of `torch.__version__` or "
        "`TORCH_VERSION_MINOR`, or a `hasattr`, narrows the releases for the code inside it. "
        "Nothing is reported in a `try`, under any other `#if`, or under a test of the release "
        "that is not understood. If only the project's `torch>=` requirement causes the finding, "
        "the first use of a name is a warning and the others are notes.",
};

void check_unavailable_api(const project::Project& project, Reporter& reporter) {
  std::set<std::pair<support::FileId, std::string_view>> seen;
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    for (const registration::Refusal& refusal : unit->refusals) {
      const std::string_view message = refusal.finding.diagnostic.message;
      // For the releases that the settings name, `tag-mismatch` reports these two tags.
      if (project.torch() != TorchRange{} &&
          (message.ends_with("`Tag.out`") || message.ends_with("`Tag.inplace`")))
        continue;
      if (refusal.kind == registration::Refusal::Kind::Api &&
          seen.emplace(refusal.finding.file, message).second)
        reporter.report(refusal.finding);
    }
  }
}

}  // namespace schemacheck::detail::rules
