#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "server/serve.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"
#include "workspace/io.hpp"

namespace schemacheck::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.get_formatter()->column_width(30);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.get_formatter()->label("Positionals", "Arguments");

    check_ = add_file_command("check", "Check schemas (the default command)");
    check_->add_flag("--fix", fix_, "Apply the safe fixes");
    check_->add_flag("--diff", diff_, "Print the fixes as a patch, and change nothing");
    add_baseline_flags();
    list_ = add_file_command("list", "Print each schema that parses, one a line");
    fmt_ = add_file_command("fmt", "Format schema lists in place");
    fmt_->add_flag("--check", check_only_,
                   "Change nothing, and exit with 1 if a file would change");
    fmt_->add_flag("--diff", diff_, "Like --check, and print the changes as a patch");
    compare_ = add_file_command("diff", "Say what breaks between OLD and NEW, or since a git ref");
    add_diff_flags();
    server_ = add_command("server", "Speak the Language Server Protocol on stdin and stdout");
    server_->add_flag("--stdio")->description("Changes nothing; some editors pass it");
    rules_ = add_command("rules", "List the rules");
    add_command("explain", "Explain a rule, with examples")
        ->add_option("CODE", code_, "A rule's code, or a group")
        ->type_name("")
        ->required();
  }

  int run(std::vector<std::string> arguments) {
    const bool names_command = put_command_first(arguments);
    try {
      std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
      app_.parse(arguments);
    } catch (const CLI::CallForHelp&) {
      return print(names_command ? app_.help() : overall_help());
    } catch (const CLI::CallForVersion&) {
      return print("schemacheck " SCHEMACHECK_VERSION "\n");
    } catch (const CLI::ParseError& error) {
      throw std::runtime_error(fmt::format("{}; see `schemacheck --help`", error.what()));
    }
    return dispatch();
  }

 private:
  CLI::App* add_command(const std::string& name, const std::string& description) {
    CLI::App* command = app_.add_subcommand(name, description)->group("Commands");
    command->set_version_flag("--version", "", "Print the version and exit");
    add_shared_flags(*command, flags_);
    return command;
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
        check_->add_option("--write-baseline", baseline_flags_.write, "Store today's findings");
    write->type_name("FILE")->excludes("--diff");
    check_
        ->add_flag("--prune-baseline", baseline_flags_.prune, "Remove the baseline's stale entries")
        ->excludes(write)
        ->excludes("--diff");
  }

  void add_diff_flags() {
    compare_->get_option("PATH")->description(
        "OLD and NEW, or with --against the paths to compare");
    compare_->get_option("--format")->description("human, short, json, sarif, github or markdown");
    compare_
        ->add_option_function<std::string>(
            "--against", [this](const std::string& ref) { diff_flags_.against = ref; },
            "Take OLD from this git ref; the paths default to `.`")
        ->type_name("REF");
    compare_->add_flag("--forward", diff_flags_.forward,
                       "Also fail if callers of NEW could break on OLD");
  }

  std::string overall_help() const {
    std::string help =
        fmt::format("{}\n\nUsage: schemacheck [COMMAND] [OPTIONS] [PATH...]\n\nCommands:\n",
                    app_.get_description());
    for (const CLI::App* command : app_.get_subcommands({})) {
      help += fmt::format("  {:28}{}\n", command->get_name(), command->get_description());
    }
    return help + CLI::Formatter().make_groups(check_, CLI::AppFormatMode::Normal) +
           "\nExit status: 0 no errors, 1 errors, 2 the tool could not do its job.\n";
  }

  /// Options may precede the command, and `check` may be left out. Gives whether one is named.
  bool put_command_first(std::vector<std::string>& arguments) const {
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "-" && *word != "--") {
      const CLI::Option* option = check_->get_option_no_throw(*word++);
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

  static int print(const std::string& text) {
    report::Output out(STDOUT_FILENO);
    out.write(text);
    if (const int error = out.flush()) throw workspace::FileError("write", "to stdout", error);
    return exit_clean;
  }

  int dispatch() {
    if (server_->parsed()) return server::serve(STDIN_FILENO, STDOUT_FILENO, flags_.choices);
    if (compare_->parsed()) {
      Session session(flags_, paths_);
      return session.finish(run_diff(session, paths_, diff_flags_));
    }
    const bool reads_files = check_->parsed() || list_->parsed() || fmt_->parsed();
    if (paths_.empty()) paths_.emplace_back(flags_.stdin_filename.empty() ? "." : "-");
    if (!reads_files && flags_.choices.config.empty()) flags_.choices.isolated = true;
    Session session(flags_, paths_);
    if (session.settings.output.format == report::Format::Markdown) {
      throw std::runtime_error("only `schemacheck diff` has the `markdown` format");
    }
    if (!reads_files) {
      return session.finish(rules_->parsed() ? run_rules(session) : run_explain(session, code_));
    }

    if (list_->parsed()) return session.finish(run_list(session, paths_));
    const bool writes = check_->parsed() ? fix_ : !check_only_;
    const WriteMode mode = diff_    ? WriteMode::ShowDiff
                           : writes ? WriteMode::Write
                                    : WriteMode::Report;
    return session.finish(check_->parsed() ? run_check(session, paths_, mode, baseline_flags_)
                                           : run_fmt(session, paths_, mode));
  }

  CLI::App app_{"Checks PyTorch operator schemas in lists, C++, Python and YAML.", "schemacheck"};
  CLI::App* check_ = nullptr;
  CLI::App* list_ = nullptr;
  CLI::App* fmt_ = nullptr;
  CLI::App* compare_ = nullptr;
  CLI::App* server_ = nullptr;
  CLI::App* rules_ = nullptr;

  SharedFlags flags_;
  BaselineFlags baseline_flags_;
  DiffFlags diff_flags_;
  std::vector<std::string> paths_;
  std::string code_;
  bool fix_ = false;
  bool diff_ = false;
  bool check_only_ = false;
};

int give_up(std::string_view message) {
  report::Output err(STDERR_FILENO);
  print_failure(err, false, message);
  return exit_failure;
}

}  // namespace
}  // namespace schemacheck::cli

int main(int argc, char** argv) {
  namespace cli = schemacheck::cli;
  // A closed pipe and a file size limit then show as failed writes, which are handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return cli::CommandLine().run({argv + std::min(argc, 1), argv + argc});
  } catch (const std::bad_alloc&) {
    return cli::give_up("out of memory");
  } catch (const std::exception& error) {
    return cli::give_up(error.what());
  }
}
