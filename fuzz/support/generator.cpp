#include "fuzz/support/generator.hpp"

#include <algorithm>
#include <utility>

#include "grammar/constants.hpp"
#include "support/ascii.hpp"

namespace schemacheck::fuzz {

std::string SchemaGenerator::word_of(std::string_view choices) {
  for (auto skipped = below(std::ranges::count(choices, ' ') + 1); skipped > 0; --skipped) {
    choices.remove_prefix(choices.find(' ') + 1);
  }
  return std::string(choices.substr(0, choices.find(' ')));
}

void SchemaGenerator::add(std::initializer_list<std::string_view> tokens) {
  for (const std::string_view token : tokens) tokens_.emplace_back(token);
}

TokenList SchemaGenerator::schema() {
  if (one_in(2)) add({word_of("lab aten prim _"), ":", ":"});
  add({word_of("f blur add_ __iand__ default f_out")});
  if (one_in(3)) add({".", word_of("out Tensor _x functional")});
  add_arguments();
  add({"->"});
  add_returns();
  return std::exchange(tokens_, {});
}

TokenList SchemaGenerator::argument(bool has_default) {
  if (has_default) {
    add_defaulted_argument();
  } else {
    add_slot();
    add_name();
  }
  return std::exchange(tokens_, {});
}

TokenList SchemaGenerator::type() {
  add_slot();
  return std::exchange(tokens_, {});
}

TokenList SchemaGenerator::alias() {
  add_alias();
  return std::exchange(tokens_, {});
}

void SchemaGenerator::add_arguments() {
  add({"("});
  const auto start_item = [this] {
    if (tokens_.back() != "(") add({","});
  };
  const auto add_some = [&](std::size_t count, bool has_default) {
    while (count-- > 0) {
      start_item();
      tokens_ = argument(has_default);
    }
  };
  add_some(below(3), false);
  if (one_in(12)) {
    start_item();
    add({"..."});
  } else {
    add_some(below(2), true);
    if (one_in(4)) {
      start_item();
      add({"*"});
      add_some(below(2), true);
      add_some(below(2), false);
    }
  }
  add({")"});
}

void SchemaGenerator::add_returns() {
  const std::size_t count = below(3);
  const std::size_t first = tokens_.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) add({","});
    if (i + 1 == count && one_in(12)) {
      add({"..."});
      break;
    }
    add_slot();
    if (one_in(4)) add_name();
  }
  if (count != 1 || tokens_[first] == "(" || one_in(4)) {
    tokens_.insert(tokens_.begin() + static_cast<std::ptrdiff_t>(first), "(");
    add({")"});
  }
}

void SchemaGenerator::add_defaulted_argument() {
  enum Shape { Plain, Optional, List, SizedList, Repeated, shapes };
  const auto shape = static_cast<Shape>(below(shapes));
  const std::string element =
      shape <= Optional
          ? word_of("int float bool str Scalar SymInt ScalarType Layout complex Tensor Device")
          : word_of("int float bool SymInt ScalarType complex");
  add({element});
  if (shape == Optional) add({"?"});
  if (shape == List) add({"[", "]"});
  if (shape >= SizedList) add({"[", word_of("2 1 3 0"), "]"});
  add_name();
  add({"="});
  if (shape == List || shape == SizedList) {
    add({"["});
    for (std::size_t left = below(4); left > 0; --left) {
      add_value(element);
      if (left > 1) add({","});
    }
    add({"]"});
  } else if (shape == Repeated && element == "ScalarType") {
    add({"6"});  // a name is not repeated
  } else {
    add_value(shape == Optional && one_in(2) ? "Tensor" : element);
  }
}

void SchemaGenerator::add_value(std::string_view type) {
  if (type == "Tensor") return add({"None"});
  if (type == "bool") return add({word_of("False True")});
  if (type == "str") return add({word_of(R"~("" "same" 'a,b' "\t\101\"" """#)""" 'é')~")});
  if (type == "Device") return add({word_of(R"("cpu" 'cuda:1' "meta" "xpu:200")")});
  if (type == "ScalarType") {
    return add({grammar::dtype_constants[below(grammar::dtype_constants.size())].name});
  }
  if (type == "Layout") return add({word_of("strided Mean contiguous_format long")});
  if (one_in(4)) add({"-"});
  if (type == "complex") return add({word_of("1j 2.5j 1e3j 12")});
  if (type == "float" || type == "Scalar") return add({word_of("1.0 0 .5 1e-5 3. 0x1p4 1e21")});
  add({word_of("0 1 2 007 0x10 1E3 9223372036854775807")});
}

void SchemaGenerator::add_slot() {
  add_type(0);
  if (!one_in(8)) return;
  add({"[", word_of("2 1 0 2.5 4294967298"), "]"});
  if (one_in(4)) add_alias();
  if (one_in(3)) add({"?"});
}

void SchemaGenerator::add_type(int depth) {
  if (depth < 3 && one_in(6)) {
    add_container(depth + 1);
  } else {
    add({one_in(2) ? word_of("int float bool str Scalar SymInt SymBool complex ScalarType Layout "
                             "MemoryFormat Device DeviceIndex Generator Storage Stream QScheme "
                             "Quantizer Capsule Any AnyClassType AnyEnumType")
                   : "Tensor"});
    if (one_in(4)) add_alias();
  }
  for (int suffixes = 0; suffixes < 3 && one_in(4); ++suffixes) {
    if (one_in(2)) {
      add({"?"});
      continue;
    }
    add({"[", "]"});
    if (one_in(6)) add_alias();
  }
}

void SchemaGenerator::add_container(int depth) {
  switch (below(4)) {
    case 0:
      add({"("});
      for (std::size_t left = below(3); left > 0; --left) {
        add_type(depth);
        if (left > 1) add({","});
      }
      return add({")"});
    case 1:
      add({word_of("Future RRef Await"), "("});
      add_type(depth);
      return add({")"});
    case 2:
      add({"Dict", "(", word_of("str int float bool complex Tensor Device Any SymInt"), ","});
      add_type(depth);
      break;
    default:
      // Members that never merge, as a union of one type is refused.
      add({"Union", "(", word_of("int Scalar Tensor SymInt"), ",", word_of("str None bool")});
      if (one_in(2)) {
        add({",", "("});
        add_type(depth);
        add({")"});
      }
  }
  add({")"});
  if (one_in(6)) add_alias();
}

void SchemaGenerator::add_alias() {
  if (one_in(5)) return add({"!"});
  add({"("});
  add_sets();
  if (one_in(2)) add({"!"});
  if (one_in(6)) {
    add({"->"});
    add_sets();
  }
  add({")"});
}

void SchemaGenerator::add_sets() {
  if (one_in(8)) return add({"*"});
  add({word_of("a b c out")});
  if (one_in(6)) add({"|", word_of("a b *")});
}

void SchemaGenerator::add_name() {
  // The number keeps the names of one generator apart.
  add({word_of("x self out size from int") + (names_ == 0 ? "" : std::to_string(names_))});
  ++names_;
}

std::string joined(const TokenList& tokens) {
  std::string text;
  for (const std::string& token : tokens) {
    const bool would_merge =
        !text.empty() && support::is_word_part(text.back()) && support::is_word_part(token[0]);
    (text += would_merge ? " " : "") += token;
  }
  return text;
}

}  // namespace schemacheck::fuzz
