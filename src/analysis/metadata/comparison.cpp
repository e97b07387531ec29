#include "analysis/metadata/comparison.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analysis/calls.hpp"
#include "analysis/metadata/example.hpp"
#include "analysis/metadata/excuses.hpp"
#include "analysis/metadata/functions.hpp"
#include "support/quote.hpp"

namespace schemacheck::analysis::metadata {
namespace {

constexpr std::size_t max_guards = 48;
constexpr std::size_t steps_for_path = 2000;
constexpr std::size_t steps_for_paths = 40'000;
constexpr int max_judgements = 4;  // of one question, on different paths
constexpr int max_elements = 8;
constexpr std::array aspects{Aspect::Shape, Aspect::Dtype, Aspect::Device, Aspect::Strides,
                             Aspect::Alias};
constexpr std::array aspect_names{"sizes", "dtype", "device", "strides", "memory"};

/// Without a key for one device, it is the accelerator that the code names, or else CUDA.
Word device_of(std::string_view key, const Graph& graph) {
  static constexpr std::array<std::pair<std::string_view, Word>, 6> devices{
      {{"CPU", Word::Cpu},
       {"CUDA", Word::Cuda},
       {"HIP", Word::Cuda},
       {"XPU", Word::Xpu},
       {"MPS", Word::Mps},
       {"PrivateUse1", Word::PrivateUse}}};
  for (const auto& [name, device] : devices) {
    if (key == name) return device;
  }
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (const auto word = Word(graph[id].number);
        graph[id].op == Op::Word && word >= Word::Cuda && word < Word::Meta)
      return word;
  }
  return key.empty() || key.starts_with("Composite") ? Word::Cuda : Word::PrivateUse;
}

/// Those of the choices on the way to either result, the outermost first.
std::vector<NodeId> guards_of(const Sides& sides) {
  std::vector<NodeId> guards;
  for (const NodeId id : sides.graph.below({{sides.kernel, sides.fake}}, false)) {
    const Node& node = sides.graph[id];
    for (std::size_t at = 0; node.op == Op::Choice && at < node.operands.size(); at += 2) {
      const NodeId guard = node.operands[at];
      if (sides.graph[guard].arguments != 0 && guards.size() <= max_guards &&
          std::ranges::count(guards, guard) == 0)
        guards.push_back(guard);
    }
  }
  return guards;
}

/// Holds one back end against the fake.
class Trial {
 public:
  Trial(const Pairing& pairing, const Backend& backend, Outcomes& outcomes, const Outcome& fake,
        Comparison& found)
      : backend_(backend),
        outcomes_(outcomes),
        graph_(outcomes.graph),
        fake_(fake),
        found_(found),
        kernel_(outcomes.follow({&backend.kernel, 1})),
        sides_{pairing.schema,
               graph_,
               kernel_.value,
               fake.value,
               device_of(backend.key, graph_),
               pairing.has_meta_kernels,
               backend.kernel.function->language == support::Language::Python,
               pairing.is_inferred ? &backend.kernel : nullptr},
        accepted_{does_not_raise(graph_, kernel_.value), does_not_raise(graph_, fake.value)} {}

  void run() {
    const support::Location where = backend_.kernel.function->where;
    if (kernel_.value == 0) return doubt_all("the kernel reaches no `return`", where);
    // Most pairs agree even on inputs that their checks would refuse.
    if (explore() && has_input_) return;
    std::vector<NodeId> checks = outcomes_.checks(kernel_);
    std::vector<NodeId> dispatches;
    for (const Value call : kernel_.dispatches) dispatches.push_back(outcomes_.node_of(call));
    std::erase_if(dispatches, [&](NodeId id) { return graph_[id].op != Op::Call; });
    const std::size_t of_kernel = checks.size();
    std::ranges::copy(outcomes_.checks(fake_), std::back_inserter(checks));
    accepted_.insert(accepted_.begin(), checks.size(), Goal());
    std::ranges::transform(checks, accepted_.begin(),
                           [&](NodeId check) { return holds(graph_, check); });
    // The kernel raises for a dimension that is missing, even if no result depends on its size.
    for (const Value size : kernel_.sizes)
      accepted_.insert(accepted_.end() - 2, does_not_raise(graph_, outcomes_.node_of(size)));
    excuses_.emplace(sides_, evaluation_, search_, accepted_);
    excuses_->read_kernel(std::span(checks).first(of_kernel), dispatches);
    has_input_ = false;
    explore();
    if (!has_input_)
      doubt_all("no input was found that both the kernel and the fake accept", where);
    if (evaluation_.steps > Search::max_steps)
      doubt_all("the search for inputs stopped at its limit", where);
  }

 private:
  /// Tries the seeds, and then each with one guard turned. Until the checks are known,
  /// it stops at the first difference and gives false.
  bool explore() {
    std::vector<std::pair<Input, std::vector<NodeId>>> bases;  // each with its path
    for (const Seed seed : {Seed::Uniform, Seed::Odd, Seed::Round}) {
      Input input = seed_input(sides_.schema, outcomes_.graph, seed, sides_.device);
      if (!search_.solve(input, accepted_) && (!bases.empty() || !solve_otherwise(input, seed)))
        continue;
      if (!examine(input)) return false;
      bases.emplace_back(std::move(input), path_);
    }
    std::size_t steps_left = steps_for_paths;
    std::vector<Goal> goals = accepted_;
    goals.insert(goals.begin(), Goal());
    const std::vector<NodeId> guards = guards_of(sides_);
    for (const NodeId guard : guards) {
      goals.front() = holds(graph_, guard);
      int tries = 0;
      for (const auto& [base, path] : bases) {
        if (std::ranges::count(path, guard) > 0 || ++tries > 2) continue;
        if (steps_left == 0) break;
        Input input = base;
        const std::size_t before = evaluation_.steps;
        const bool is_found = search_.solve(input, goals, 0, steps_for_path);
        steps_left -= std::min(steps_left, evaluation_.steps - before);
        if (is_found && !examine(input)) return false;
      }
    }
    if (steps_left == 0 || guards.size() > max_guards)
      doubt_all("there are too many paths to try", backend_.kernel.function->where);
    return true;
  }

  /// A check may need several arguments to change at once, which no single move gets nearer to.
  bool solve_otherwise(Input& input, Seed seed) {
    static constexpr std::array<std::pair<int, Word>, 3> forms{
        {{1, Word::Int64}, {4, Word::BFloat16}, {1, Word::Float32}}};
    return std::ranges::any_of(forms, [&](std::pair<int, Word> form) {
      input = seed_input(sides_.schema, outcomes_.graph, seed, sides_.device);
      for (Setting& setting : input) {
        if (setting.sort == Setting::Sort::Tensor) std::tie(setting.rank, setting.word) = form;
      }
      return search_.solve(input, accepted_);
    });
  }

  bool examine(const Input& input) {
    has_input_ = true;
    evaluation_.start(input);
    std::vector<Question> differing;
    for (std::size_t result = 0; result < found_.doubts.size(); ++result) {
      if (!holds_tensors(sides_.schema.returns()[result].type())) continue;
      const auto count = std::min<std::int64_t>(
          {sides_.part(evaluation_, Side::Kernel, {result}).number,
           sides_.part(evaluation_, Side::Fake, {result}).number, max_elements});
      for (int element = -1; element < count; ++element) {
        for (const Aspect aspect : aspects) {
          const Question question{result, element, aspect};
          const std::optional<int> distance = sides_.distance(evaluation_, question);
          if (distance > 0) differing.push_back(question);
          if (!distance &&
              (aspect != Aspect::Strides || std::ranges::none_of(input, &Setting::is_transposed)))
            doubt(question);
        }
      }
    }
    path_.clear();
    evaluation_.add_path(sides_.kernel, path_);
    evaluation_.add_path(sides_.fake, path_);
    if (!excuses_) return differing.empty();
    for (const Question question : differing) judge(input, question, path_);
    return true;
  }

  void judge(Input witness, Question question, const std::vector<NodeId>& path) {
    std::vector<Difference>& all = found_.differences;
    const auto known = std::ranges::find_if(all, [&](const Difference& one) {
      return one.result == question.result && one.aspect == question.aspect;
    });
    auto& paths = judged_[{question.result, question.element, question.aspect}];
    if ((known != all.end() && known->excuse.empty()) || paths.size() == max_judgements ||
        !paths.insert(path).second)
      return;
    Difference difference{question.aspect, question.result, backend_.key};
    difference.excuse = excuses_->find(witness, question);
    if (known != all.end() && !difference.excuse.empty()) return;
    const auto is_empty = [&](Side side) {
      return tensor_of(sides_.part(evaluation_, side, question)).numel() == 0;
    };
    evaluation_.start(witness);
    const std::pair was_empty(is_empty(Side::Kernel), is_empty(Side::Fake));
    simplify(witness, sides_.arguments(), [&](const Input& input) {
      std::vector<NodeId> its_path;
      if (!search_.meets(input, accepted_) || !(sides_.distance(evaluation_, question) > 0))
        return false;
      evaluation_.add_path(sides_.kernel, its_path);
      evaluation_.add_path(sides_.fake, its_path);
      return its_path == path &&
             was_empty == std::pair(is_empty(Side::Kernel), is_empty(Side::Fake));
    });
    difference.example = describe(witness, sides_, evaluation_, question);
    evaluation_.start(witness);
    const auto shown = [&](Side side) -> Difference::Side {
      return {sides_.describe(evaluation_, side, question),
              graph_[sides_.part(evaluation_, side, question).site].where};
    };
    difference.kernel = shown(Side::Kernel);
    difference.fake = shown(Side::Fake);
    known != all.end() ? void(*known = std::move(difference))
                       : all.push_back(std::move(difference));
  }

  void doubt(Question question) {
    Comparison::Doubt& doubt = found_.doubts[question.result];
    if (!doubt.message.empty()) return;
    const Datum real = sides_.part(evaluation_, Side::Kernel, question);
    Sides itself = sides_;
    itself.fake = itself.kernel;
    const bool is_kernel =
        question.aspect == Aspect::Alias || !itself.distance(evaluation_, question);
    const Datum value = is_kernel ? real : sides_.part(evaluation_, Side::Fake, question);
    const Node& cause = graph_[value.blame != 0 ? value.blame : value.site];
    const std::string why =
        cause.op == Op::Limit    ? ", which is past a limit of the analysis"
        : cause.op == Op::Choice ? ", which depends on a test that cannot be decided"
        : cause.name.empty()     ? ""
                                 : fmt::format(", which comes from {}", support::quote(cause.name));
    doubt = {
        fmt::format("nothing tells the {} of the {}'s result{}",
                    aspect_names[std::size_t(question.aspect)], is_kernel ? "kernel" : "fake", why),
        cause.where.span.empty() ? graph_[value.site].where : cause.where};
    if (doubt.where.span.empty()) doubt.where = backend_.kernel.function->where;
  }

  void doubt_all(std::string_view message, support::Location where) {
    for (Comparison::Doubt& doubt : found_.doubts) {
      if (doubt.message.empty()) doubt = {std::string(message), where};
    }
  }

  const Backend& backend_;
  Outcomes& outcomes_;
  const Graph& graph_;
  const Outcome& fake_;
  Comparison& found_;
  Outcome kernel_;
  Sides sides_;
  std::vector<Goal> accepted_;
  Evaluation evaluation_{graph_};
  Search search_{evaluation_, sides_.device};
  std::optional<Excuses> excuses_;  // once the checks are known
  bool has_input_ = false;
  std::vector<NodeId> path_;  // of the input that was examined last
  std::map<std::tuple<std::size_t, int, Aspect>, std::set<std::vector<NodeId>>> judged_;
};

}  // namespace

std::string describe(const Difference& difference, const Schema& schema) {
  static constexpr std::array faults{"gives another shape", "gives another dtype",
                                     "gives another device", "gives other strides",
                                     "shares memory"};
  const std::string which =
      schema.returns().size() > 1 ? fmt::format(" for result {}", difference.result + 1) : "";
  const std::string promise =
      difference.kernel.value.empty()
          ? "the schema promises a new tensor and the fake returns"
          : fmt::format("the kernel returns {} and the fake", difference.kernel.value);
  return fmt::format("{}{}: {}{} {}", faults[std::size_t(difference.aspect)], which,
                     difference.example.empty() ? "" : fmt::format("for {}, ", difference.example),
                     promise, difference.fake.value);
}

Comparison compare_results(const Environment& environment, const Pairing& pairing) {
  const Schema& schema = pairing.schema;
  const support::Location where = pairing.fakes[0].function->where;
  const auto unknown = [&](std::string message) {
    return Comparison{.doubts = {schema.returns().size(), {std::move(message), where}}};
  };
  if (schema.arguments().size() > Graph::max_arguments)
    return unknown(fmt::format("it has more than {} arguments", Graph::max_arguments));
  Comparison found{.doubts = std::vector<Comparison::Doubt>(schema.returns().size())};
  bool has_tensor = false;
  for (std::size_t result = 0; result < found.doubts.size(); ++result) {
    const bool is_tensor = holds_tensors(schema.returns()[result].type());
    has_tensor |= is_tensor;
    if (!is_tensor) found.doubts[result] = {"only tensors are compared", where};
  }
  if (!has_tensor) return found;
  const auto is_fake = [&](const Backend& backend) {
    return std::ranges::count(pairing.fakes, backend.kernel.function, &Kernel::function) > 0;
  };
  if (std::ranges::all_of(pairing.backends, is_fake)) return found;
  Outcomes outcomes(environment, schema);
  const Outcome fake = outcomes.follow(pairing.fakes, true);
  if (fake.value == 0) return unknown("the fake reaches no `return`");
  for (const Backend& backend : pairing.backends) {
    if (!is_fake(backend)) Trial(pairing, backend, outcomes, fake, found).run();
  }
  return found;
}

}  // namespace schemacheck::analysis::metadata
