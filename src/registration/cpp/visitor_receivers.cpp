// The part of the walk that reads the declarations of libraries, registrars and their look-alikes.
#include <utility>

#include "registration/cpp/guess.hpp"
#include "registration/cpp/visitor.hpp"

namespace schemacheck::registration::cpp {

void Visitor::on_library_macro(const Token& name) {
  const Token variable = cursor_.earlier(1).is("=") ? cursor_.earlier(2) : Token{};
  const Receiver none;
  const Registration call = call_on(none);
  const Branches& branches = call.branches;
  if (walk_.class_names) builder(call).check_api_name(name);
  cursor_.next();
  Receiver receiver =
      library_macro_receiver(name, cursor_.take_parenthesised().tokens, cursor_.stream());
  if (receiver.name.empty()) {  // `auto m = MAKE_TORCH_LIBRARY(ns)`
    receiver.name = variable.text;
    receiver.branches = {walk_.new_branch()};
    return open(std::move(receiver));
  }
  walk_.found.facts.libraries.push_back({.kind = receiver.block,
                                         .library = receiver.library,
                                         .branches = branches,
                                         .is_stable_abi = receiver.is_stable_abi});
  // Two arms of an `#if` may each give the head of one block.
  const auto merge = [](Receiver& into, const Receiver& other) {
    if (into.library.name != other.library.name) into.library = {.where = into.library.where};
    if (into.key.name != other.key.name) into.key = {DispatchKey::Kind::Unknown};
  };
  if (pending_) merge(receiver, *pending_);
  if (rival_ != 0) merge(receivers_[rival_], receiver);
  pending_ = std::move(receiver);
}

/// `NAME(a, b, m) {` may open a block.
void Visitor::on_other_macro(const Token& name) {
  cursor_.next();
  Token last;
  while (cursor_.peek().is_word() && !cursor_.peek().mentions("LIBRARY") &&
         scope_of(cursor_.peek().text) == 0) {
    last = cursor_.next();
    if (!cursor_.accept(",")) break;
  }
  if (!last.is_word() || !cursor_.accept(")") || !cursor_.peek().is("{") || pending_) return;
  const bool is_binding = guess_role(name) == MacroRole::OpensModule;
  pending_ = {.name = last.text,
              .kind = is_binding ? Receiver::Kind::LookAlike : Receiver::Kind::Doubtful,
              .library = {.where = name.where()},
              .key = {DispatchKey::Kind::Unknown}};
}

/// A declaration of a `torch::Library`, or of a module that hides one of the same name.
void Visitor::on_type(const Token& type) {
  const bool is_library = type.is_any({"Library", "StableLibrary"});
  const Tokens written = syntax::cpp::trailing_type(cursor_.statement());
  if (is_library && !is_library_type(walk_.symbols.files(), call_on(Receiver{}).context, written))
    return;
  bool is_indirect = false;
  while (cursor_.accept("&") || cursor_.accept("&&") || cursor_.accept("*")) is_indirect = true;
  if (!cursor_.peek().is_word() || cursor_.peek().is("const")) return;
  if (!is_library && cursor_.scope() == 0) return;
  const Token name = cursor_.next();
  if (cursor_.peek().is("=") && (is_indirect || !is_library)) return;  // another name for one
  const bool is_parameter = cursor_.peek().is_any({",", ")"});
  const bool is_constructed = is_library && !is_indirect && cursor_.accept("(");
  Receiver receiver =
      constructed_receiver(name, (is_constructed ? cursor_.take_parenthesised() : Group{}).tokens);
  receiver.is_stable_abi = type.is("StableLibrary");
  receiver.branches = {walk_.new_branch()};
  if (!is_library) receiver.kind = Receiver::Kind::LookAlike;
  if (!is_parameter) return open(std::move(receiver));
  receiver.is_loose = walk_.loose_parameters.contains({name.file, name.span.begin});
  if (!receiver.is_loose) receiver.kind = Receiver::Kind::LookAlike;
  if (is_library && depth_ == 0) {
    while (cursor_.peek().is(")")) cursor_.next();
    if (!cursor_.peek().is(";")) walk_.found.parameters.emplace(name.file, name.span.begin);
  }
  if (is_library || !pending_) pending_ = std::move(receiver);
}

void Visitor::on_registrar() {
  if (cursor_.earlier(2).is("jit")) return;  // which takes TorchScript's operators
  Receiver registrar{.kind = Receiver::Kind::Registrar, .branches = {walk_.new_branch()}};
  const Registration call = call_on(registrar);
  if (cursor_.earlier(1).is("=")) registrar.name = cursor_.earlier(2).text;
  if (cursor_.earlier(3).is("=")) registrar.name = cursor_.earlier(4).text;
  if (cursor_.peek().is_word()) registrar.name = cursor_.next().text;
  if (cursor_.accept("(")) {
    if (cursor_.peek().is_string()) {
      read_call(call, &FactBuilder::op);
    } else if (!cursor_.accept(")")) {
      return;
    }
  }
  const bool is_chained = cursor_.peek().is(".");
  read_chain(call);
  if (!is_chained && !registrar.name.empty()) open(registrar);
}

}  // namespace schemacheck::registration::cpp
