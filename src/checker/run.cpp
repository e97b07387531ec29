#include "checker/run.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "checker/file_result.hpp"
#include "checker/suppression.hpp"
#include "support/parallel.hpp"
#include "syntax/list/sniffer.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {
namespace {

using support::FileId;
using support::Finding;
using workspace::Language;

/// How much of a `.txt` file in a directory decides whether it is a schema list.
constexpr std::size_t sniffed_bytes = std::size_t{64} * 1024;
/// A larger list waits until all threads can share it.
constexpr std::size_t shared_list_bytes = std::size_t{256} * 1024;

bool starts_as_list(std::string_view bytes) {
  const workspace::Source start{std::string(bytes.substr(0, sniffed_bytes))};
  return syntax::list::looks_like_list(start.text());
}

/// Reads into `buffer`, and gives false for a file that is to be passed over.
bool read_input(const Input& input, std::size_t max_bytes, std::string& buffer) {
  const bool must_be_list = input.file.language == Language::List && !input.file.is_named;
  if (input.bytes) {
    if (must_be_list && !starts_as_list(*input.bytes)) return false;
    workspace::require_size_within(input.file.path, input.bytes->size(), max_bytes);
    buffer = *input.bytes;
    return true;
  }
  workspace::InputFile file(input.file.path);
  buffer.clear();
  if (must_be_list) {
    file.read_up_to(buffer, sniffed_bytes);
    if (!starts_as_list(buffer)) return false;
  }
  file.read_rest(buffer, max_bytes);
  return true;
}

bool is_binary(std::string_view text) {
  return workspace::looks_binary(text) &&
         !syntax::list::looks_like_schema(text.substr(0, text.find('\n')));
}

void sort_without_repeats(std::vector<Finding>& findings) {
  const auto key = [](const Finding& finding) {
    const Diagnostic& d = finding.diagnostic;
    return std::tie(d.span.begin, d.code, d.span.end, d.message);
  };
  const auto precedes = [&](const Finding& a, const Finding& b) { return key(a) < key(b); };
  if (!std::is_sorted(findings.begin(), findings.end(), precedes)) {
    std::stable_sort(findings.begin(), findings.end(), precedes);
  }
  // A macro or a constant that several definitions share is at fault once.
  const auto is_repeat = [&](const Finding& a, const Finding& b) { return key(a) == key(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), is_repeat), findings.end());
}

class Pipeline {
 public:
  Pipeline(const std::vector<Input>& inputs, const settings::Settings& settings, Goal goal,
           const Progress& progress)
      : inputs_(inputs),
        settings_(settings),
        goal_(goal),
        progress_(progress),
        results_(inputs.size()) {
    run_.files.reserve(inputs.size());
    run_.contents.reserve(inputs.size());
    for (const Input& input : inputs) {
      run_.files.push_back({input.file.path});
      run_.contents.push_back({input.file.path, input.file.language});
    }
    run_.tallies.resize(inputs.size());
  }

  Run run() && {
    examine_files();
    if (goal_ == Goal::Check) check_across_files();
    const bool whole_trees = std::any_of(inputs_.begin(), inputs_.end(),
                                         [](const Input& input) { return !input.file.is_named; });
    for (FileId file = 0; file < inputs_.size(); ++file) finish_file(file, whole_trees);
    run_.findings = take_all(results_, &FileResult::findings);
    run_.schemas = take_all(results_, &FileResult::schemas);
    return std::move(run_);
  }

 private:
  [[nodiscard]] FileTask task_for(FileId file) const {
    return {file, run_.files[file].source.text(), goal_, settings_,
            parse_options_for(inputs_[file].file.path, settings_)};
  }

  [[nodiscard]] bool is_shared_list(FileId file) const {
    return inputs_[file].file.language == Language::List &&
           run_.files[file].source.text().size() > shared_list_bytes;
  }

  void examine_files() {
    const auto count = static_cast<FileId>(inputs_.size());
    std::atomic<FileId> next = 0;
    support::parallel_for(std::min(settings_.jobs, count), settings_.jobs, [&](std::size_t) {
      std::string buffer;
      for (FileId file = next++; file < count; file = next++) {
        try {
          examine_file(file, buffer);
        } catch (const workspace::FileError& error) {
          results_[file].failure = error.what();
        }
        if (progress_) progress_("files", file + 1, count);
      }
    });
    for (FileId file = 0; file < count; ++file) {
      if (!is_shared_list(file)) continue;
      results_[file] = examine_list(task_for(file), settings_.jobs, progress_);
    }
  }

  /// Leaves the buffer for the next file, unless the run needs this one's text.
  void examine_file(FileId file, std::string& buffer) {
    const workspace::FoundFile& found = inputs_[file].file;
    if (!read_input(inputs_[file], settings_.max_file_bytes, buffer)) return;
    workspace::Source& source = run_.files[file].source;
    source = workspace::Source(std::exchange(buffer, {}));
    const auto drop_text = [&] { source = {}; };
    if (is_binary(source.text())) {
      drop_text();
      if (!found.is_named) return;
      throw workspace::FileError("check", found.path, "it is a binary file, not text");
    }

    FileResult& result = results_[file];
    if (found.language != Language::List) {
      result = examine_source(task_for(file), run_.contents[file]);
    } else if (!is_shared_list(file)) {
      result = examine_list(task_for(file), 1, {});
    }
    const bool is_of_interest = found.is_named || found.language == Language::List ||
                                result.tally.schemas > 0 || !result.findings.empty() ||
                                !run_.contents[file].facts.skipped.empty();
    run_.tallies[file].was_read =
        found.language != Language::Build && (is_of_interest || found.language != Language::Yaml);
    if (!is_of_interest && result.directive_comments.empty()) drop_text();
  }

  /// A file whose text was dropped. Empty if it can no longer be read.
  [[nodiscard]] workspace::Source read_again(FileId file) const {
    std::string bytes;
    try {
      read_input(inputs_[file], settings_.max_file_bytes, bytes);
    } catch (const workspace::FileError&) {
      return {};
    }
    return workspace::Source(std::move(bytes));
  }

  [[nodiscard]] bool is_dropped(FileId file) const {
    return !inputs_[file].file.is_named && run_.files[file].source.bytes().empty();
  }

  void check_across_files() {
    const auto read_text = [this](FileId file, workspace::Source& spare) -> std::string_view {
      if (!run_.tallies[file].was_read) return {};
      return (is_dropped(file) ? spare = read_again(file) : run_.files[file].source).text();
    };
    crosscheck::Project project{.files = std::move(run_.contents),
                                .read_text = read_text,
                                .rules = settings_.rules,
                                .torch = settings_.parse.torch,
                                .jobs = settings_.jobs};
    std::vector<Finding> findings = crosscheck::check_project(project);
    run_.contents = std::move(project.files);

    const auto keep_text = [this](FileId file) {
      if (is_dropped(file)) run_.files[file].source = read_again(file);
    };
    for (Finding& finding : findings) {
      keep_text(finding.file);
      for (const support::Related& related : finding.related) keep_text(related.file);
      results_[finding.file].findings.push_back(std::move(finding));
    }
  }

  void finish_file(FileId file, bool whole_trees) {
    FileResult& result = results_[file];
    if (!result.failure.empty()) run_.failures.push_back(result.failure);
    run_.tallies[file].schemas = result.tally.schemas;
    run_.tallies[file].parsed = result.tally.parsed;
    apply_suppressions(task_for(file), result, whole_trees);
    if (goal_ == Goal::Check) {
      std::erase_if(result.findings, [this](const Finding& finding) {
        const std::string_view code = finding.diagnostic.code;
        return !settings_.rules.contains(code) && find_rule(code) != nullptr;
      });
    }
    sort_without_repeats(result.findings);
  }

  const std::vector<Input>& inputs_;
  const settings::Settings& settings_;
  Goal goal_;
  const Progress& progress_;
  std::vector<FileResult> results_;
  Run run_;
};

}  // namespace

ParseOptions parse_options_for(std::string_view path, const settings::Settings& settings) {
  const bool is_native = path.substr(path.rfind('/') + 1) == "native_functions.yaml";
  ParseOptions options = settings.parse;
  options.dialect = settings.dialect.value_or(is_native ? Dialect::Native : Dialect::Library);
  return options;
}

Run check(const std::vector<Input>& inputs, const settings::Settings& settings,
          const Progress& progress) {
  return Pipeline(inputs, settings, Goal::Check, progress).run();
}

Run load(const std::vector<Input>& inputs, const settings::Settings& settings,
         const Progress& progress) {
  return Pipeline(inputs, settings, Goal::Load, progress).run();
}

}  // namespace schemacheck::checker
