#include "models/reader.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "models/built_in_texts.hpp"
#include "models/names.hpp"
#include "support/move_append.hpp"
#include "support/quote.hpp"

namespace schemacheck::models {
namespace {

using syntax::fail_at;

struct Spelling {
  std::string_view name;
  std::size_t least_operands = 1;
};

/// In the order of `Primitive`.
constexpr auto spellings = std::to_array<Spelling>(
    {{"any"},        {"view"},         {"views"},       {"reshaped"},      {"contiguous"},
     {"converted"},  {"may_alias"},    {"pointer"},     {"const_pointer"}, {"accessor"},
     {"tensor"},     {"element"},      {"measure", 0},  {"tuple", 0},      {"list", 0},
     {"array", 0},   {"copy"},         {"dict"},        {"zip"},           {"enumerate"},
     {"range"},      {"length"},       {"minimum"},     {"maximum"},       {"integer"},
     {"truth"},      {"identical", 2}, {"optional"},    {"is_present"},    {"unwrapped"},
     {"item", 2},    {"first"},        {"last"},        {"attribute", 2},  {"partial"},
     {"compiled"},   {"launcher"},     {"numbers"},     {"write"},         {"restride"},
     {"rebind"},     {"call"},         {"may_call"},    {"launch", 2},     {"check"},
     {"raise", 0},   {"print", 0},     {"constant", 0}, {"need_value"},    {"pin_sizes"},
     {"need_sizes"}, {"swap", 2},      {"assign"},      {"append", 2},     {"extend", 2},
     {"modify"}});
static_assert(spellings.size() == static_cast<std::size_t>(Primitive::Modify) + 1);

/// In the order of `Function`, after those that have no name.
constexpr std::string_view function_names =
    "add sub mul floordiv equal less is not item length slice real "
    "if tuple require dispatch ceiling floor product sum next_power_of_two is_tensor "
    "sizes strides dtype device element_size is_floating is_contiguous options floating widened "
    "allocate like strided arange literal einsum to cast contiguous shaped_like pointwise reduce "
    "matmul cat stack convolve pad repeat resized "
    "view reshape flatten unflatten squeeze unsqueeze permute move transpose expand as_strided "
    "sliced chunk split unbind";

bool is_identifier(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_name_character);
}

class EntryReader {
 public:
  explicit EntryReader(const toml::table& table) : table_(table) {}

  /// An entry of `python-operators`, which has the keys of `defines` beside its own.
  Entry run_python_operator() && {
    Wrapper wrapper = read_wrapper({"function", "positional"});
    wrapper.function = text("function");
    if (wrapper.function.empty())
      fail_at(table_.source(), "an entry of `python-operators` needs `function`");
    if (const toml::node* node = table_.get("positional"))
      wrapper.positional = syntax::strings_of(*node, "positional");
    return entry_of(wrapper);
  }

  Entry run() && {
    static constexpr auto keys =
        std::to_array<std::string_view>({"functions", "attributes", "like", "parameters", "when",
                                         "does", "returns", "type", "metadata", "defines"});
    syntax::require_known_keys(table_, keys, "key");
    entry_.functions = names("functions");
    entry_.attributes = names("attributes");
    if (entry_.functions.empty() && entry_.attributes.empty())
      fail_at(table_.source(), "an entry of `models` needs `functions` or `attributes`");
    entry_.like = normalised(text("like"));
    const std::size_t name_keys = table_.contains("functions") + table_.contains("attributes");
    if (!entry_.like.empty() && table_.size() > name_keys + 1)
      fail("an entry with `like` takes all the rest from that name");

    Model& model = entry_.model;
    model.type = normalised(text("type"));
    for (const std::string_view part : split(text("parameters"), ",")) add_parameter(part);
    if (const std::string_view flag = text("when"); !flag.empty()) model.when = parameter(flag);
    for (const std::string_view part : split(text("does"), ";"))
      model.actions.push_back(step(part, true));
    if (const std::string_view result = text("returns"); !result.empty())
      model.result = step(result, false);
    if (std::string_view rest = text("metadata"); !rest.empty()) {
      model.metadata = formula(rest, 0);
      if (!rest.empty()) fail(fmt::format("{} follows the formula", support::quote(rest)));
      entry_.is_only_formula = !model.result && model.type.empty() && model.actions.empty();
    }
    if (node_ = table_.get("defines"); node_ != nullptr) read_defines();
    return std::move(entry_);
  }

 private:
  /// Later mistakes are reported at this key's value.
  std::string_view text(std::string_view key) {
    node_ = table_.get(key);
    if (node_ == nullptr) return {};
    if (!node_->is_string()) fail(fmt::format("`{}` must be a string, in quotes", key));
    return trimmed(node_->as_string()->get());
  }

  [[noreturn]] void fail(std::string_view message) const { fail_at(node_->source(), message); }

  std::vector<std::string> names(std::string_view key) {
    std::optional<std::vector<std::string>> all = expanded_names(text(key));
    if (!all) {
      fail(
          fmt::format("`{}` must be at most {} names, each of letters, digits, `_`, `.`, `::`, "
                      "`*` and choices such as `{{a,b}}`",
                      key, max_names));
    }
    return *std::move(all);
  }

  Wrapper read_wrapper(std::vector<std::string_view> keys) {
    Wrapper wrapper;
    keys.insert(keys.end(),
                {"namespace", "library", "name", "kernel", "mutates-args", "fake", "schema"});
    syntax::require_known_keys(table_, keys, "key");
    auto key = keys.rbegin();
    for (std::string* part : {&wrapper.schema, &wrapper.fake, &wrapper.mutates_args,
                              &wrapper.kernel, &wrapper.name, &wrapper.library, &wrapper.space})
      *part = text(*key++);
    return wrapper;
  }

  void read_defines() {
    if (!node_->is_table()) fail("`defines` must be a table");
    const auto is_open = [](const std::string& name) {
      return name.find('*', name.rfind('.') + 1) != std::string::npos;
    };
    if (std::ranges::any_of(entry_.functions, is_open))
      fail("with `defines`, the last name of a function cannot have `*`");
    Wrapper& wrapper = entry_.defines.emplace(EntryReader(*node_->as_table()).read_wrapper({}));
    for (const std::string& name : {wrapper.library, wrapper.name, wrapper.kernel,
                                    wrapper.mutates_args, wrapper.fake, wrapper.schema}) {
      if (!name.empty() && name != "*") static_cast<void>(parameter(name));
    }
    for (const Parameter& one : entry_.model.parameters) {
      if (!one.is_keyword_only && !one.is_variadic) wrapper.positional.push_back(one.name);
    }
  }

  void add_parameter(std::string_view written) {
    Model& model = entry_.model;
    Parameter added{.is_keyword_only = is_after_star_};
    std::string_view rest = written;
    if (model.parameters.empty() && rest.starts_with('<') && rest.ends_with('>')) {
      model.takes_template = true;
      rest = rest.substr(1, rest.size() - 2);
    }
    if (const std::size_t at = rest.find('='); at != std::string_view::npos) {
      added.default_text = trimmed(rest.substr(at + 1));
      rest = trimmed(rest.substr(0, at));
    }
    if (const std::size_t at = rest.find(':'); at != std::string_view::npos) {
      added.type = normalised(trimmed(rest.substr(at + 1)));
      rest = trimmed(rest.substr(0, at));
    }
    if (rest.ends_with('!') || rest.ends_with('?')) {
      added.use = rest.ends_with('!') ? Parameter::Use::Writes : Parameter::Use::Unknown;
      rest.remove_suffix(1);
    }
    const bool is_ellipsis = rest == "...";
    model.takes_any_keyword |= is_ellipsis;
    added.is_variadic = is_ellipsis || rest.starts_with('*');
    is_after_star_ |= added.is_variadic;
    if (rest == "*") return;
    added.name = rest.substr(rest.starts_with('*') ? 1 : 0);
    if (!is_ellipsis && !is_identifier(added.name)) {
      fail(fmt::format("{} is no parameter; write one as `name`, `name!` or `name?`",
                       support::quote(written)));
    }
    if (added.name != "_" && std::ranges::count(model.parameters, added.name, &Parameter::name) > 0)
      fail(fmt::format("two parameters are called {}", support::quote(added.name)));
    if (model.parameters.size() == max_parameters)
      fail(fmt::format("a model may have at most {} parameters", max_parameters));
    model.parameters.push_back(std::move(added));
  }

  [[nodiscard]] std::size_t parameter(std::string_view name) const {
    const std::vector<Parameter>& all = entry_.model.parameters;
    const auto found = std::ranges::find(all, name, &Parameter::name);
    if (found == all.end()) fail(fmt::format("{} is not in `parameters`", support::quote(name)));
    return static_cast<std::size_t>(found - all.begin());
  }

  [[nodiscard]] Step::Operand operand(std::string_view written) const {
    const std::size_t open = written.find('[');
    Step::Operand read{parameter(written.substr(0, open))};
    if (open == std::string_view::npos) return read;
    const char* const last = &written.back();
    const auto [end, error] =
        std::from_chars(&written[open] + 1, last + 1, read.position.emplace());
    if (error != std::errc() || end != last || *last != ']')
      fail(fmt::format("{} needs a position, as in `pair[1]`", support::quote(written)));
    return read;
  }

  [[nodiscard]] Step step(std::string_view written, bool is_action) const {
    const std::size_t open = written.find('(');
    if (open == std::string_view::npos && !is_action) return {Primitive::Any, {operand(written)}};
    const auto spelling = std::ranges::find(spellings, written.substr(0, open), &Spelling::name);
    Step read{static_cast<Primitive>(spelling - spellings.begin())};
    if (spelling == spellings.end() || (read.primitive >= Primitive::Write) != is_action ||
        !written.ends_with(')')) {
      fail(fmt::format("{} is no {}", support::quote(written),
                       is_action ? "action, such as `call(f)`" : "result, such as `view(x)`"));
    }
    written.remove_suffix(1);
    for (const std::string_view part : split(written.substr(open + 1), ","))
      read.operands.push_back(operand(part));
    if (read.operands.size() < spelling->least_operands)
      fail(fmt::format("`{}` needs {} or more operands", spelling->name, spelling->least_operands));
    return read;
  }

  /// Takes it from the start of `rest`.
  [[nodiscard]] Formula formula(std::string_view& rest, int depth) const {
    static const std::vector<std::string_view> functions = split(function_names, " ");
    const auto take = [&](char wanted) {
      return rest.starts_with(wanted) && (rest = trimmed(rest.substr(1)), true);
    };
    const std::string_view head = trimmed(rest.substr(0, rest.find_first_of("(),")));
    rest = trimmed(rest.substr(head.size()));
    Formula read;
    if (!take('(')) {
      if (head.size() > 1 && head.starts_with('\'') && head.ends_with('\''))
        return {Function::Word, 0, std::string(head.substr(1, head.size() - 2))};
      const auto [end, error] =
          std::from_chars(head.data(), head.data() + head.size(), read.number);
      if (error == std::errc() && end == head.data() + head.size()) return read;
      return {Function::Parameter, static_cast<std::int64_t>(parameter(head))};
    }
    const auto named = std::ranges::find(functions, head);
    if (named == functions.end())
      fail(fmt::format("{} is no function of a formula, such as `like`", support::quote(head)));
    if (depth == max_depth) fail(fmt::format("a formula may nest {} calls deep", max_depth));
    read.function =
        static_cast<Function>(named - functions.begin() + static_cast<int>(Function::Add));
    if (take(')')) return read;
    do read.operands.push_back(formula(rest, depth + 1));
    while (take(','));
    if (!take(')')) fail(fmt::format("the call of {} is not closed", support::quote(head)));
    return read;
  }

  static constexpr int max_depth = 16;
  static constexpr std::size_t max_parameters = 256;

  const toml::table& table_;
  const toml::node* node_ = nullptr;
  Entry entry_;
  bool is_after_star_ = false;
};

}  // namespace

std::vector<Entry> read_entries(const toml::node& node) {
  if (!node.is_array() || !(node.as_array()->empty() || node.is_array_of_tables()))
    fail_at(node.source(), "`models` must be an array of tables, each with `functions`");
  std::vector<Entry> entries;
  for (const toml::node& item : *node.as_array())
    entries.push_back(EntryReader(*item.as_table()).run());
  return entries;
}

std::vector<Entry> read_python_operators(const toml::node& node) {
  if (!node.is_array() || !(node.as_array()->empty() || node.is_array_of_tables()))
    fail_at(node.source(), "`python-operators` must be an array of tables, each with a `function`");
  std::vector<Entry> entries;
  for (const toml::node& item : *node.as_array())
    entries.push_back(EntryReader(*item.as_table()).run_python_operator());
  return entries;
}

std::vector<Entry> built_in_entries(std::string_view file) {
  std::vector<Entry> entries;
  for (const auto& [path, text] : built_in_texts) {
    if (std::string_view(path).ends_with(file))
      support::move_append(entries, read_entries(*toml::parse(text, path).get("models")));
  }
  return entries;
}

}  // namespace schemacheck::models
