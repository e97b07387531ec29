#pragma once

#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp::body {

/// `int`, `float`, `int64_t` and the like, and `void`.
inline bool is_arithmetic(const Token& token) {
  return token.is_any({"int", "float", "double", "bool", "char", "short", "long", "unsigned",
                       "signed", "void", "size_t", "int8_t", "int16_t", "int32_t", "int64_t",
                       "uint8_t", "uint16_t", "uint32_t", "uint64_t"});
}

/// A word of a declaration that is neither its type nor its name.
inline bool is_specifier(const Token& token) {
  return token.is_any({"const", "constexpr", "static", "volatile", "typename", "struct", "extern",
                       "register", "thread_local", "inline", "enum", "class", "__shared__",
                       "__restrict__", "__restrict", "__device__", "__constant__", "__gm__",
                       "__ubuf__"});
}

/// A word that is followed by parentheses which say nothing of a value.
inline bool is_attribute(const Token& token) {
  return token.is_any({"alignas", "__align__", "__attribute__", "__declspec", "_Pragma"});
}

inline bool starts_statement(const Token& token) {
  return token.is_any({"if", "else", "for", "while", "do", "switch", "case", "default", "return",
                       "break", "continue", "goto", "try", "using", "typedef", "asm", "__asm__",
                       "__asm"});
}

/// A word that can be the name of a variable, a function or a type.
inline bool is_name(const Token& token) {
  return token.is_word() && !starts_statement(token) && !token.is_any({"new", "delete", "throw"});
}

}  // namespace schemacheck::syntax::cpp::body
