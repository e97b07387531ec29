#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <schemacheck/checker.hpp>

#include "cli/heap.hpp"
#include "cli/printing.hpp"
#include "cli/progress_line.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::cli {
namespace {

/// The headings of `--help`, in order. An option that none names is under the first.
constexpr std::pair<std::string_view, std::string_view> option_groups[] = {
    {"Options", ""},
    {"Rules", " select extend-select ignore per-file-ignores torch dialect "},
    {"Files", " exclude config isolated stdin-filename pre-commit "},
    {"What the sources do not say", " registry namespaces python-wrappers opaque-types "},
    {"Fixes", " fix diff unsafe-fixes "},
    {"Baseline and exit status",
     " baseline write-baseline prune-baseline deny-warnings require-schemas "},
    {"Output", " format color show-notes show-skipped statistics "},
    {"Limits",
     " max-findings max-file-bytes max-schema-bytes max-depth max-repeat max-union-members "}};

/// CLI11 would print the groups in the order in which their options were added.
class GroupedHelp final : public CLI::Formatter {
 public:
  std::string make_help(const CLI::App* command, std::string name,
                        CLI::AppFormatMode) const override {
    return make_description(command) + make_usage(command, name) + make_positionals(command) +
           options_of(*command);
  }

  std::string options_of(const CLI::App& command) const {
    std::vector<const CLI::Option*> members[std::size(option_groups)];
    for (const CLI::Option* option : command.get_options()) {
      if (!option->nonpositional()) continue;
      const std::string word = ' ' + option->get_lnames().front() + ' ';
      std::size_t group = std::size(option_groups) - 1;
      while (group > 0 && option_groups[group].second.find(word) == std::string_view::npos) --group;
      members[group].push_back(option);
    }
    std::string text;
    for (std::size_t group = 0; group < std::size(option_groups); ++group) {
      if (!members[group].empty())
        text += make_group(std::string(option_groups[group].first), false, members[group]);
    }
    return text;
  }
};

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.formatter(help_);
    help_->column_width(30);
    help_->label("Positionals", "Arguments");

    check_ = add_file_command("check", "Check schemas (the default command)");
    check_->add_flag("--fix", fix_, "Apply the safe fixes");
    check_->add_flag("--diff", diff_, "Print the fixes as a patch, and change nothing");
    add_baseline_flags();
    list_ = add_file_command("list", "Print each schema that parses, one a line");
    show_ = add_command("show", "Say what is known about each operator");
    show_
        ->add_option("PATTERN", patterns_,
                     "Names, such as `blur` or `lab::conv*` (default: a table of all)")
        ->type_name("");
    show_->add_option("--path", paths_, "A file or directory to read; repeatable (default: `.`)")
        ->type_name("PATH")
        ->allow_extra_args(false);
    fmt_ = add_file_command("fmt", "Format schema lists in place");
    fmt_->add_flag("--check", check_only_,
                   "Change nothing, and exit with 1 if a file would change");
    fmt_->add_flag("--diff", diff_, "Like --check, and print the changes as a patch");
    compare_ = add_file_command("diff", "Say what breaks between OLD and NEW, or since a git ref");
    add_diff_flags();
    server_ = add_command("server", "Speak the Language Server Protocol on stdin and stdout");
    server_->add_flag("--stdio")->description("Changes nothing; some editors pass it");
    add_command("rules", "List the rules");
    explain_ = add_command("explain", "Explain a rule, with examples");
    explain_->add_option("CODE", code_, "A rule's code, or a group")->type_name("")->required();
  }

  int run(std::vector<std::string> arguments) {
    const bool names_command = put_command_first(arguments);
    try {
      std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
      app_.parse(arguments);
    } catch (const CLI::CallForHelp&) {
      return print_text(names_command ? app_.help() : overall_help());
    } catch (const CLI::CallForVersion&) {
      return print_text("schemacheck " SCHEMACHECK_VERSION "\n");
    } catch (const CLI::ParseError& error) {
      throw std::runtime_error(fmt::format("{}; see `schemacheck --help`", error.what()));
    }
    return dispatch();
  }

 private:
  CLI::App* add_command(const std::string& name, const std::string& description) {
    CLI::App* command = app_.add_subcommand(name, description)->group("Commands");
    command->set_version_flag("--version", "", "Print the version and exit");
    add_shared_flags(*command);
    return command;
  }

  void add_shared_flags(CLI::App& command) {
    for (const Setting& setting : known_settings()) {
      const std::string key(setting.key);
      const std::string name = (key == "jobs" ? "-j,--" : "--") + key;
      const std::string help(setting.help);
      CLI::Option* option = setting.value_name.empty()
                                ? command.add_flag(name, help)
                                : command.add_option(name, help)
                                      ->type_name(std::string(setting.value_name))
                                      ->take_all();
      option->each(
          [this, key](const std::string& value) { options_.settings[key].push_back(value); });
    }
    command.add_option("--config", options_.config, "Use this settings file")->type_name("FILE");
    command.add_flag("--isolated", options_.isolated, "Use no settings file");
    command.add_option("--stdin-filename", stdin_name_, "The name, and so the language, of `-`")
        ->type_name("PATH");
  }

  CLI::App* add_file_command(const std::string& name, const std::string& description) {
    CLI::App* command = add_command(name, description);
    command
        ->add_option("PATH", paths_, "Files, directories, or `-` for standard input (default: `.`)")
        ->type_name("");
    return command;
  }

  void add_baseline_flags() {
    CLI::Option* write =
        check_->add_option("--write-baseline", write_baseline_, "Store today's findings");
    write->type_name("FILE")->excludes("--diff");
    check_->add_flag("--prune-baseline", prune_baseline_, "Remove the baseline's stale entries")
        ->excludes(write)
        ->excludes("--diff");
  }

  void add_diff_flags() {
    compare_->get_option("PATH")->description(
        "OLD and NEW, or with --against the paths to compare");
    compare_->get_option("--format")->description("human, short, json, sarif, github or markdown");
    compare_
        ->add_option_function<std::string>(
            "--against", [this](const std::string& ref) { against_ = ref; },
            "Take OLD from git: `v1`, the merge base `main...`, or both sides `v1..v2`")
        ->type_name("REF");
    compare_->add_flag("--forward", forward_, "Also fail if callers of NEW could break on OLD");
  }

  std::string overall_help() const {
    std::string help =
        fmt::format("{}\n\nUsage: schemacheck [COMMAND] [OPTIONS] [PATH...]\n\nCommands:\n",
                    app_.get_description());
    for (const CLI::App* command : app_.get_subcommands({})) {
      help += fmt::format("  {:28}{}\n", command->get_name(), command->get_description());
    }
    return help + help_->options_of(*check_) +
           "\nExit status: 0 no errors, 1 errors, 2 the tool could not do its job.\n";
  }

  /// Options may precede the command, and `check` may be left out. Gives whether one is named.
  bool put_command_first(std::vector<std::string>& arguments) const {
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "-" && *word != "--") {
      const CLI::Option* option = (*word == "--path" ? show_ : check_)->get_option_no_throw(*word);
      ++word;
      if (option != nullptr && option->get_items_expected_min() > 0 && word != arguments.end()) {
        ++word;
      }
    }
    if (word != arguments.end() && is_command(*word)) {
      std::rotate(arguments.begin(), word, word + 1);
      return true;
    }
    arguments.insert(arguments.begin(), "check");
    return false;
  }

  /// Throws for a word that is no file and nearly a command.
  bool is_command(const std::string& word) const {
    support::Suggester suggester(word);
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (command->get_name() == word) return true;
      suggester.consider(command->get_name());
    }
    const std::optional<std::string_view> nearest = suggester.best();
    if (!nearest || !suggester.is_certain() || ::access(word.c_str(), F_OK) == 0) return false;
    throw std::runtime_error(fmt::format("there is no file or command {}; did you mean `{}`?",
                                         support::quote(word), *nearest));
  }

  int dispatch() {
    if (server_->parsed()) return serve(STDIN_FILENO, STDOUT_FILENO, options_);
    ProgressLine progress;
    options_.progress = [&](auto... state) {
      prefer_huge_pages();
      progress.update(state...);
    };
    const BasicReport report = report_of(Checker(options_));
    progress.clear();
    return print_report(report);
  }

  BasicReport report_of(const Checker& checker) const {
    if (compare_->parsed()) return compare(checker);
    const Files files = files_at(paths_);
    if (list_->parsed()) return checker.list(files);
    if (show_->parsed()) return checker.show(files, patterns_);
    if (fmt_->parsed()) {
      const Delivery delivery = check_only_ ? Delivery::Report : Delivery::Write;
      return checker.format(files, diff_ ? Delivery::Patch : delivery);
    }
    if (!check_->parsed()) return explain_->parsed() ? checker.explain(code_) : checker.explain();
    if (diff_) return checker.fix(files, Delivery::Patch);
    return fix_ ? checker.fix(files, Delivery::Write, baseline_update())
                : checker.check(files, baseline_update());
  }

  DiffReport compare(const Checker& checker) const {
    if (against_) return checker.diff_against(*against_, paths_, forward_);
    if (paths_.size() != 2) {
      throw std::runtime_error("`diff` takes OLD and NEW, or `--against REF` and any paths");
    }
    return checker.diff(files_at({paths_[0]}), files_at({paths_[1]}), forward_);
  }

  Files files_at(std::vector<std::string> paths) const {
    if (paths.empty()) paths.emplace_back(stdin_name_.empty() ? "." : "-");
    return {.paths = std::move(paths), .stdin_name = stdin_name_};
  }

  BaselineUpdate baseline_update() const {
    using enum BaselineUpdate::Kind;
    if (write_baseline_) return {Write, *write_baseline_};
    return {prune_baseline_ ? Prune : None};
  }

  std::shared_ptr<GroupedHelp> help_ = std::make_shared<GroupedHelp>();
  CLI::App app_{"Checks PyTorch operator schemas in lists, C++, Python and YAML.", "schemacheck"};
  CLI::App* check_ = nullptr;
  CLI::App* list_ = nullptr;
  CLI::App* show_ = nullptr;
  CLI::App* fmt_ = nullptr;
  CLI::App* compare_ = nullptr;
  CLI::App* server_ = nullptr;
  CLI::App* explain_ = nullptr;

  CheckerOptions options_{.render_only = true};
  std::vector<std::string> paths_;
  std::vector<std::string> patterns_;
  std::string stdin_name_;
  std::string code_;
  std::optional<std::string> against_;
  std::optional<std::string> write_baseline_;
  bool prune_baseline_ = false;
  bool forward_ = false;
  bool fix_ = false;
  bool diff_ = false;
  bool check_only_ = false;
};

}  // namespace
}  // namespace schemacheck::cli

int main(int argc, char** argv) {
  namespace cli = schemacheck::cli;
  cli::tune_heap();
  // A closed pipe and a file size limit then show as failed writes, which are handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return cli::CommandLine().run({argv + std::min(argc, 1), argv + argc});
  } catch (const std::bad_alloc&) {
    return cli::print_failure("out of memory");
  } catch (const std::exception& error) {
    return cli::print_failure(error.what());
  }
}
