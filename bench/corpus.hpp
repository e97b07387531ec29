#pragma once

#include <string>
#include <utility>
#include <vector>

#include <schemacheck/schema.hpp>

namespace schemacheck::bench {

/// Two versions of an operator.
using Versions = std::pair<Schema, Schema>;

struct Corpus {
  std::string name;
  std::vector<std::string> valid;    // the lines that every parser under test accepts
  std::vector<Schema> parsed;        // the same lines
  std::vector<std::string> invalid;  // each valid line with one mistake planted in it
  std::vector<Versions> unchanged;   // each schema and a copy of it
  std::vector<Versions> extended;    // and the same with one more argument, so that all is compared
  std::size_t left_out = 0;
};

/// Reads a file of one schema a line. `peer_accepts` is null when there is no peer.
Corpus read_corpus(const std::string& path, bool (*peer_accepts)(const std::string&));

}  // namespace schemacheck::bench
