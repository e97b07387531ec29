// usage: analysis_probe ir|verdicts PATH...
// Prints the IR of each operator's kernels, or each tensor's verdict with the end of its trail.

#include <array>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "checker/run.hpp"
#include "ir/text.hpp"

using namespace schemacheck;

namespace {

void print_bodies(const analysis::Implementation& op) {
  const support::Clock clock;
  for (const analysis::Kernel& kernel : op.kernels) {
    const ir::Body* body = ir::body_of(clock, *kernel.function);
    if (body != nullptr)
      fmt::print("== {}\n{}{}", kernel.function->name, print(*body), verify(*body));
  }
}

void print_verdicts(const checker::Run& run, const project::Operator& op) {
  constexpr std::array words{"read", "unknown", "probably", "written"};
  for (const analysis::Effects::OfArgument& one : run.project->analyses().effects(op).arguments) {
    fmt::print("{} {} {} {}", run.files[op.name_where().file].path, op.name.display(), one.name,
               words[static_cast<std::size_t>(one.written)]);
    if (!one.trail.steps.empty()) {
      const analysis::Trail::Step& last = one.trail.steps.back();
      fmt::print("\t{}\t{}@{}", last.message, run.files[last.where.file].path,
                 last.where.span.begin);
    }
    fmt::print("\n");
  }
}

}  // namespace

int main(int count, char** arguments) try {
  std::vector<checker::Input> inputs;
  for (const auto& file : workspace::walk({arguments + 2, arguments + count}, {}).files)
    inputs.push_back({file});
  settings::Settings settings;
  settings.jobs = 2;
  const checker::Run run = checker::check(inputs, settings);
  for (const project::Operator& op : run.project->operators()) {
    std::string_view(arguments[1]) == "ir" ? print_bodies(implementation_of(op))
                                           : print_verdicts(run, op);
  }
} catch (...) {
  return 2;
}
