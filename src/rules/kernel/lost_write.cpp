#include <fmt/format.h>

#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule lost_write_rule{
    .code = "lost-write",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A change to a marked argument that may not reach the caller",
    .harm =
        "`contiguous` and `to` copy a tensor that needs converting, so the caller's tensor keeps "
        "its old values. After `set_` or `resize_`, `torch.compile` still uses the tensor's old "
        "sizes. The results are silently wrong.",
    .bad = R"x(// ops.cpp
void clear(at::Tensor& out) { out.contiguous().zero_(); }
TORCH_LIBRARY(lab, m) { m.def("clear(Tensor! out) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("clear", clear); })x",
    .good = R"x(// ops.cpp
void clear(at::Tensor& out) { out.zero_(); }
TORCH_LIBRARY(lab, m) { m.def("clear(Tensor! out) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("clear", clear); })x",
    .limits =
        "Quiet if a kernel tests the strides or the dtype that the conversion depends on, or may "
        "also write the argument itself. A change of sizes is a note, since they may be right "
        "already, and is not reported for a keyword-only output.",
};

void check_lost_write(const project::Operator& op, const project::Project& project,
                      Reporter& reporter) {
  if (!op.schema->is_mutable()) return;
  using Loss = analysis::Effects::Loss;
  for (const Loss& loss : project.analyses().effects(op).losses) {
    const Argument argument = op.schema->arguments()[loss.argument];
    if (loss.kind == Loss::Kind::Resized && argument.is_kwarg_only()) continue;
    const auto say = [&](std::string_view what) {
      return reporter.report(
          loss.where,
          fmt::format("the kernel of {} {}", support::quote(op.name.display()),
                      fmt::format(fmt::runtime(what), support::quote(argument.name()))));
    };
    Report report =
        loss.kind == Loss::Kind::Copied
            ? say("writes {} only through a conversion, which may be a copy")
                  .help("copy the result back, or check that no conversion is needed")
        : loss.kind == Loss::Kind::Rebound
            ? say("gives {} other memory, which `torch.compile` does not replay")
                  .help("copy the values into it, or return the new tensor")
                  .harmless(why_traced_through(op, project))
            : say("changes the sizes or strides of {}, which `torch.compile` does not replay")
                  .harmless("a caller may pass a tensor that has them already");
    report.also(op.locate(typed_name(argument)), "the argument is declared here");
  }
}

}  // namespace schemacheck::detail::rules
