#include "bench/corpus.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <span>
#include <stdexcept>

#include <schemacheck/parts.hpp>

namespace schemacheck::bench {
namespace {

constexpr std::size_t most_pairs = 10'000;

struct Mistake {
  std::string_view right;
  std::string_view wrong;
};

constexpr auto mistakes = std::to_array<Mistake>({
    {"Tensor ", "Tensr "},
    {", ", " "},
    {"=False", "=false"},
    {") ->", " ->"},
    {"int ", "List[int] "},
    {"=None", "=nullptr"},
    {") ->", ",) ->"},
    {"Tensor ", "const at::Tensor& "},
    {"(a!)", "(!a)"},
    {"->", "=>"},
});

/// Plants the `turn`-th kind of mistake, or the next kind that this schema has a place for.
std::string with_mistake(const std::string& schema, std::size_t turn, const ParseOptions& options) {
  for (std::size_t tried = 0; tried < mistakes.size(); ++tried) {
    const Mistake& mistake = mistakes[(turn + tried) % mistakes.size()];
    const std::size_t at = schema.rfind(mistake.right);
    if (at == std::string::npos) continue;
    std::string broken = std::string(schema).replace(at, mistake.right.size(), mistake.wrong);
    if (!parse(broken, options)) return broken;
  }
  return "(" + schema;
}

}  // namespace

Corpus read_corpus(const std::string& path, bool (*peer_accepts)(const std::string&)) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  const std::string file_name = path.substr(path.rfind('/') + 1);
  Corpus corpus{file_name.substr(0, file_name.rfind('.'))};
  const ParseOptions options{.dialect = Dialect::Script};
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    ParseResult parsed = parse(line, options);
    if (!parsed || (peer_accepts != nullptr && !peer_accepts(line))) {
      ++corpus.left_out;
      continue;
    }
    corpus.parsed.push_back(*std::move(parsed));
    corpus.invalid.push_back(with_mistake(line, corpus.valid.size(), options));
    corpus.valid.push_back(line);
  }
  if (corpus.valid.empty()) throw std::runtime_error("no line of " + path + " is a valid schema");
  // Fresh copies lie side by side, as a file's lines do. Scattered ones would time the cache.
  corpus.valid = std::vector(corpus.valid);
  corpus.invalid = std::vector(corpus.invalid);
  const auto sample = std::span(corpus.parsed).first(std::min(corpus.parsed.size(), most_pairs));
  for (const Schema& schema : sample) corpus.unchanged.emplace_back(schema, schema);
  for (const Schema& schema : sample) {
    SchemaParts parts = parts_of(schema);
    const auto out = std::ranges::find_if(schema.arguments(), &Argument::is_out);
    parts.arguments.insert(parts.arguments.begin() + (out - schema.arguments().begin()),
                           {"bool", "added", "False", "", true});
    if (const ParseResult built = build(parts, options))
      corpus.extended.emplace_back(schema, *built);
  }
  return corpus;
}

}  // namespace schemacheck::bench
