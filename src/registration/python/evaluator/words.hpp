#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "registration/reader.hpp"
#include "syntax/python/walk.hpp"

/// The names by which code registers, and the search for them that saves parsing the other files.
namespace schemacheck::registration::python::evaluator {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The name of a function, a method or a keyword of PyTorch's that registers.
bool is_registering_word(std::string_view word);
/// Such a name that is also common elsewhere, and so counts only where it is called.
bool is_common_word(std::string_view word);

/// Whether a file may register without the help of another of the project.
bool may_register_alone(std::string_view text, const Options& options);

}  // namespace schemacheck::registration::python::evaluator
