#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "registration/python/evaluator/api_uses.hpp"
#include "registration/python/evaluator/bindings.hpp"
#include "registration/python/evaluator/definitions.hpp"
#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/recorder.hpp"
#include "registration/python/evaluator/words.hpp"
#include "registration/reader.hpp"

namespace schemacheck::registration::python::evaluator {

/// PyTorch's functions and methods that register, as the program that calls them sees them.
class TorchCalls final : public ExternalCalls {
 public:
  TorchCalls(const Modules& modules, const Module& root, const Options& options, const Names& words)
      : heap(modules, words),
        interpreter{root, heap, *this},
        recorder(interpreter),
        definitions(modules, interpreter, heap, recorder, options.torch_for(root.file())),
        api_uses_(interpreter, recorder, options.torch_for(root.file())),
        bindings_(heap, recorder, definitions),

        mentions_torch_(std::ranges::any_of(root.tree().nodes(), [](Syntax node) {
          return node.is(Kind::Name) && contains(node.text(), "torch");
        })) {}

  Value call(Value callee, const Arguments& arguments) override;
  void note_look_up(Value found, Location where) override { api_uses_.note_look_up(found, where); }
  void note_call(Value callee, const Module& module, Syntax call) override {
    api_uses_.note_call(callee, module, call);
  }
  void note_unreachable(Location where) override;
  void give_up(Location where, std::string_view reason) override;

  Heap heap;
  Interpreter interpreter;
  Recorder recorder;
  Definitions definitions;
  /// Counts the registrations that depend on the arguments of an unknown caller.
  std::size_t open_count = 0;

 private:
  struct Call {
    Value callee;
    const Arguments& arguments;
    Location where;

    [[nodiscard]] Argument at(std::size_t position, std::string_view keyword = {}) const {
      return arguments.at(position, keyword);
    }
    [[nodiscard]] Argument named(std::string_view keyword) const {
      return arguments.at(Arguments::keyword_only, keyword);
    }
  };

  // torch_calls.cpp
  Value dispatch(Value callee, const Arguments& arguments);
  Value call_function(std::string_view name, const Call& call);
  Value call_old_function(std::string_view name, const Call& call);
  Value call_library_method(const LibraryObject& library, std::string_view name, const Call& call);
  Value call_operator_method(Argument op, std::string_view name, const Call& call);
  Value define_apart(const Call& call);
  Value custom_op(const Call& call, bool is_triton);
  Value impl(const Call& call);
  /// Binds the function at `position`, or gives a decorator that will.
  Value bind_or_wait(const Call& call, std::size_t position, std::string_view keyword,
                     BindCall bound);
  /// The function at `position`, by `keyword`, or under the decorator; absent for `None`.
  Argument function_of(const Call& call, std::size_t position, std::string_view keyword);
  Value wait_for_function(const Call& call);
  Argument given(Argument argument);

  // libraries.cpp
  Value make_library(const Call& call, bool is_scoped);
  /// What is known of a value that is used as a library. Empty if it is absent or `None`.
  std::optional<LibraryObject> library_of(Argument library);
  [[nodiscard]] bool is_library(Value value);

  // unresolved_calls.cpp
  Value call_unresolved_method(const Method& method, const Call& call);
  Value call_unresolved_function(std::string_view name, const Call& call);
  Value call_wrapper(const models::Wrapper& wrapper, std::string_view function, const Call& call);
  Value call_schema_wrapper(const Call& call);
  Value call_like_custom_op(const Call& call);
  Value call_with_fake(const Call& call, Argument fake);
  std::optional<LibraryObject> library_among(const Call& call, Argument named = {});

  ApiUses api_uses_;
  Bindings bindings_;

  bool mentions_torch_;
};

}  // namespace schemacheck::registration::python::evaluator
