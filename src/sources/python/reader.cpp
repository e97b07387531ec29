#include "sources/python/reader.hpp"

#include <algorithm>
#include <utility>

#include "sources/python/bindings.hpp"
#include "sources/python/definitions.hpp"
#include "sources/python/module.hpp"
#include "sources/python/shapes.hpp"
#include "sources/python/triggers.hpp"

namespace schemacheck::sources::python {
namespace {

/// Stands for "if this file is the one that runs".
constexpr Branch own_process{~0U, 0};

/// Hands each call of a file to the reader for its kind.
class CallReader {
 public:
  CallReader(std::string_view text, const ReaderOptions& options, SourceFacts& facts)
      : module_(text), options_(options), facts_(facts) {}

  void run() {
    for (const Statement& statement : code_.statements()) {
      if (statement.expects_error) continue;
      for (TokenId at = statement.tokens.begin; at < statement.tokens.end; ++at) {
        if (code_.opens_call(at) && may_matter(statement, at)) read_call(module_.call_at(at));
        if (code_.is(at, TokenKind::Unclosed) && code_.is(at - 1, "define")) read_unclosed(at);
      }
    }
    definitions_.follow_own_wrappers();
    for (const CallSite& call : other_decorators_) definitions_.read_decorator(call);
    std::stable_sort(facts_.definitions.begin(), facts_.definitions.end(),
                     [](const Definition& a, const Definition& b) {
                       return a.statement.begin < b.statement.begin;
                     });
    std::stable_sort(
        facts_.skipped.begin(), facts_.skipped.end(),
        [](const Skipped& a, const Skipped& b) { return a.span.begin < b.span.begin; });
    facts_.directive_comments = code_.directive_comments();
  }

 private:
  [[nodiscard]] bool may_matter(const Statement& statement, TokenId open) const {
    const std::string_view name = code_.word(open - 1);
    return registering_names_.contains(name) || code_.is(statement.tokens.begin, "@") ||
           sounds_like_definer(name) || !options_.python_wrappers.empty();
  }

  void read_call(const CallSite& call) {
    const std::string function = module_.torch_function(call.callee);
    const bool is_torch = !function.empty();
    const std::string_view name = is_torch ? function : code_.word(call.open - 1);
    if (is_one_of(function, {"Library", "_scoped_library"})) return read_library(call, function);
    if (function == "define") return take_kernel(call, definitions_.read_torch_define(call), {});
    if (is_one_of(function, {"custom_op", "triton_op"}) ||
        (!is_torch && is_like_custom_op(call, name))) {
      const Tokens kernel = call.arguments.at(1, is_torch ? "fn" : "op_func");
      return take_kernel(call, definitions_.read_custom_op(call, is_torch), kernel);
    }
    if (is_configured_wrapper(call)) return definitions_.read_wrapper(call);
    if (name == "define") return definitions_.read_method(call);
    if (is_one_of(name, {"impl", "register_kernel"})) return bindings_.read_binding(call, is_torch);
    if (!is_torch && code_.decorated_by(call.callee.begin)) other_decorators_.push_back(call);
  }

  void read_library(const CallSite& call, std::string_view function) {
    const LibraryNamespace& space = module_.library_made_by(call.open).space;
    const std::string kind = module_.strings.evaluate(call.arguments.at(1, "kind")).text();
    // A library that lives for one block or call frees its namespace afterwards.
    const bool is_lasting =
        function == "Library" && code_.statement(code_.statement_of(call.open)).scope == 0;
    using enum LibraryBlock::Kind;
    facts_.libraries.push_back({kind == "IMPL"                ? Impl
                                : kind == "DEF" && is_lasting ? Def
                                                              : Fragment,
                                space, module_.branches(call.open)});
    if (is_program_) facts_.libraries.back().branches.push_back(own_process);
  }

  void read_unclosed(TokenId open) {
    const CallSite call{code_.dotted_name_ending(open - 1), open};
    const Library library = module_.library(module_.receiver(call));
    if (library.evidence != Library::Evidence::None ||
        !module_.torch_function(call.callee).empty()) {
      facts_.skipped.push_back({module_.span(call), "the call is never closed", library.space});
    }
  }

  void take_kernel(const CallSite& call, std::optional<PythonKernel> kernel, Tokens function) {
    if (kernel) bindings_.read_defining_kernel(call, *std::move(kernel), function);
  }

  [[nodiscard]] bool is_like_custom_op(const CallSite& call, std::string_view name) const {
    return !call.arguments.named("mutates_args").empty() && !contains(name, "schema") &&
           (sounds_like_definer(name) || code_.decorated_by(call.callee.begin));
  }

  [[nodiscard]] bool is_configured_wrapper(const CallSite& call) const {
    if (options_.python_wrappers.empty()) return false;
    const std::string origin = '.' + module_.names.certain_origin(call.callee);
    return std::any_of(options_.python_wrappers.begin(), options_.python_wrappers.end(),
                       [&](const std::string& wrapper) {
                         return code_.is(call.open - 1, wrapper) || origin.ends_with('.' + wrapper);
                       });
  }

  Module module_;
  const Code& code_ = module_.code;
  const Words registering_names_ =
      module_.names.with_aliases({"Library", "_scoped_library", "define", "custom_op", "triton_op",
                                  "impl", "register_kernel"});
  /// A script or a test, whose libraries never meet those of another.
  const bool is_program_ =
      mentions(code_.text(), "__main__") || mentions(code_.text(), "def test_");
  const ReaderOptions& options_;
  SourceFacts& facts_;
  DefinitionReader definitions_{module_, facts_};
  BindingReader bindings_{module_, facts_};
  std::vector<CallSite> other_decorators_;
};

}  // namespace

SourceFacts read(std::string_view text, const ReaderOptions& options) {
  SourceFacts facts;
  facts.mentioned_operators = mentioned_operators(text);
  if (may_register(text, options)) {
    CallReader(text, options, facts).run();
  } else if (mentions(text, "schemacheck:")) {
    // The file may still hold calls, or the kernel of another file's operator.
    facts.directive_comments = lex(text).directive_comments;
  }
  return facts;
}

}  // namespace schemacheck::sources::python
