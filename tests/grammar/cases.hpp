#pragma once

#include <fstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::cases {

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The rows of a table beside this file.
inline std::vector<std::vector<std::string>> read_table(const std::string& name) {
  std::vector<std::vector<std::string>> rows;
  std::ifstream file(SCHEMACHECK_GRAMMAR_TESTS "/" + name);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    line = replaced(replaced(replaced(line, "⏎", "\n"), "␍", "\r"), "␀", {"\0", 1});
    rows.emplace_back(1);
    for (const char c : line) {
      if (c == '\t') {
        rows.back().emplace_back();
      } else {
        rows.back().back() += c;
      }
    }
  }
  return rows;
}

inline std::string unmarked(const std::string& text) {
  return replaced(replaced(text, "«", ""), "»", "");
}

/// The text with each diagnostic's span between « and ».
inline std::string marked(std::string text, const std::vector<Diagnostic>& diagnostics) {
  for (auto diagnostic = diagnostics.rbegin(); diagnostic != diagnostics.rend(); ++diagnostic) {
    text.insert(diagnostic->span.end, "»").insert(diagnostic->span.begin, "«");
  }
  return text;
}

inline std::string fixed(std::string text, const Fix& fix) {
  for (auto edit = fix.edits.rbegin(); edit != fix.edits.rend(); ++edit) {
    text.replace(edit->span.begin, edit->span.size(), edit->text);
  }
  return text;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

}  // namespace schemacheck::cases
