#include "rules/schema_rule.hpp"
#include "rules/types.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule none_return_rule{
    .code = "none-return",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "`-> None` where `-> ()` is meant",
    .harm =
        "`None` is one return, not zero. A C++ kernel that returns `void` does not match it, "
        "and the library aborts on load. An operator that writes also loses the fake that PyTorch "
        "makes for `-> ()`.",
    .bad = "lab::reset(Tensor(a!) counts) -> None",
    .good = "lab::reset(Tensor(a!) counts) -> ()",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect. In a project, it is a note if the operator and all its kernels are in "
        "Python, unless the operator needs the automatic fake.",
};

void check_none_return(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom || !is_lone_none(subject.returns) || subject.schema.is_varret()) return;
  const bool loses_fake = subject.written_arguments > 0 && subject.evidence.needs_automatic_fake();
  const bool may_abort = subject.evidence.may_have_cpp_kernel();
  reporter.report(subject.returns.front().type().span(), "`-> None` declares one return, not zero")
      .note(loses_fake && !may_abort
                ? "PyTorch makes no fake for it, so `torch.compile` cannot trace it"
                : "a C++ kernel that returns `void` does not match it")
      .harmless(may_abort || loses_fake ? "" : "all its kernels are in Python")
      .help("write `-> ()`")
      .fix(subject.schema.returns_span(), "()");
}

}  // namespace schemacheck::detail::rules
