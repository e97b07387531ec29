#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <schemacheck/type.hpp>

#include "schema/releases.hpp"

/// The words that the grammar knows, behind a perfect hash of their first eight bytes.
namespace schemacheck::grammar {

enum class Role : std::uint8_t {
  Other,
  Type,           // the same in every release
  VersionedType,  // only in `Word::releases`
  Wrapper,        // `Future(T)` and its like
  Dict,
  Union,
  ClassPath,
  True,
  False,
};

struct Word {
  std::string_view text;
  Role role = Role::Other;
  TypeKind kind = TypeKind::Any;
  TorchRange releases = schema::all_releases;
  bool is_reserved = false;
};

constexpr Word reserved(std::string_view text, Role role = Role::Other,
                        TypeKind kind = TypeKind::Any) {
  return {text, role, kind, schema::all_releases, true};
}

inline constexpr auto known_words = std::to_array<Word>({
    {"Tensor", Role::Type, TypeKind::Tensor},
    {"int", Role::Type, TypeKind::Int},
    {"float", Role::Type, TypeKind::Float},
    {"bool", Role::Type, TypeKind::Bool},
    {"str", Role::Type, TypeKind::Str},
    {"complex", Role::Type, TypeKind::Complex},
    {"Scalar", Role::Type, TypeKind::Scalar},
    {"SymInt", Role::Type, TypeKind::SymInt},
    {"ScalarType", Role::Type, TypeKind::ScalarType},
    {"Layout", Role::Type, TypeKind::Layout},
    {"MemoryFormat", Role::Type, TypeKind::MemoryFormat},
    {"Device", Role::Type, TypeKind::Device},
    {"Generator", Role::Type, TypeKind::Generator},
    {"Storage", Role::Type, TypeKind::Storage},
    {"Stream", Role::Type, TypeKind::Stream},
    {"QScheme", Role::Type, TypeKind::QScheme},
    {"Quantizer", Role::Type, TypeKind::Quantizer},
    {"ConstQuantizerPtr", Role::Type, TypeKind::Int},
    {"Capsule", Role::Type, TypeKind::Capsule},
    {"Any", Role::Type, TypeKind::Any},
    {"AnyClassType", Role::Type, TypeKind::AnyClass},
    {"AnyEnumType", Role::Type, TypeKind::AnyEnum},
    {"DeviceIndex", Role::VersionedType, TypeKind::Int, schema::since({2, 1})},
    {"SymBool", Role::VersionedType, TypeKind::SymBool, schema::since({2, 9})},
    {"Dimname", Role::VersionedType, TypeKind::Str, schema::until({2, 12})},
    {"PyObject", Role::VersionedType, TypeKind::Opaque, {{2, 11}, {2, 12}}},
    {"Future", Role::Wrapper, TypeKind::Future},
    {"RRef", Role::Wrapper, TypeKind::RRef},
    {"Await", Role::Wrapper, TypeKind::Await, schema::since({2, 0})},
    {"Dict", Role::Dict, TypeKind::Dict},
    {"Union", Role::Union, TypeKind::Union},
    {"__torch__", Role::ClassPath, TypeKind::Class},
    reserved("None", Role::Type, TypeKind::None),
    reserved("NoneType", Role::Type, TypeKind::None),
    reserved("True", Role::True),
    reserved("False", Role::False),
    // clang-format off
    reserved("Ellipsis"), reserved("and"), reserved("as"), reserved("assert"), reserved("break"),
    reserved("class"), reserved("continue"), reserved("def"), reserved("del"), reserved("elif"),
    reserved("else"), reserved("for"), reserved("global"), reserved("if"), reserved("import"),
    reserved("in"), reserved("is"), reserved("not"), reserved("or"), reserved("pass"),
    reserved("raise"), reserved("return"), reserved("while"), reserved("with"),
    // clang-format on
    {""},  // every other word
});

inline constexpr const Word& unknown_word = known_words.back();

namespace word_hash {

/// A word's first eight bytes, in memory order, with zeros after its end.
constexpr std::uint64_t head_of(std::string_view text) {
  std::array<char, 8> bytes{};
  std::copy_n(text.begin(), std::min(text.size(), bytes.size()), bytes.begin());
  return std::bit_cast<std::uint64_t>(bytes);
}

struct Table {
  std::uint64_t multiplier = 0;
  std::array<std::uint64_t, 256> heads{};
  std::array<std::uint8_t, 256> words{};

  [[nodiscard]] constexpr std::size_t slot(std::uint64_t head) const {
    return head * multiplier >> 56U;
  }
};

/// Tries multipliers until no two words share a slot. The first suits today's words.
constexpr Table make_table() {
  for (std::uint64_t multiplier = 0x0B2EDA1FADE96E53;; multiplier += 0x9E3779B97F4A7C16) {
    Table table{multiplier};
    std::uint8_t placed = 0;
    for (; placed + 1U < known_words.size(); ++placed) {
      const std::uint64_t head = head_of(known_words[placed].text);
      if (table.heads[table.slot(head)] != 0) break;
      table.heads[table.slot(head)] = head;
      table.words[table.slot(head)] = placed;
    }
    if (placed + 1U == known_words.size()) return table;
  }
}

inline constexpr Table table = make_table();

inline constexpr auto head_masks = [] {
  std::array<std::uint64_t, 9> masks{};
  for (std::size_t size = 0; size < masks.size(); ++size) {
    masks[size] = head_of(std::string_view("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", size));
  }
  return masks;
}();

}  // namespace word_hash

/// Looks up a word that is not empty and lies in padded text.
inline const Word& find_word(const char* begin, std::size_t size) {
  std::uint64_t head = 0;
  std::memcpy(&head, begin, sizeof head);
  head &= word_hash::head_masks[std::min(size, sizeof head)];
  const std::size_t slot = word_hash::table.slot(head);
  if (word_hash::table.heads[slot] != head) return unknown_word;
  const Word& word = known_words[word_hash::table.words[slot]];
  return size < sizeof head || word.text == std::string_view(begin, size) ? word : unknown_word;
}

constexpr bool names_a_type(const Word& word) {
  return word.role >= Role::Type && word.role <= Role::ClassPath;
}

}  // namespace schemacheck::grammar
