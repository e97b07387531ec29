#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "project/operator.hpp"
#include "registration/facts.hpp"

namespace schemacheck::project {

/// Each file that includes a header, or imports a module, may give that one's facts again.
class Repeats {
 public:
  explicit Repeats(std::span<const Sourced<registration::Facts>> units) {
    const auto note = [&](FileId unit, Location where,
                          const registration::LibraryNamespace& library) {
      if (unit != where.file && !is_unknown(library)) placed_.emplace(where.file, where.span.begin);
    };
    for (const auto& [unit, facts] : units) {
      for (const auto& one : facts->definitions) note(unit, one.statement, one.library);
      for (const auto& one : facts->bindings) note(unit, one.statement, one.op.library);
      for (const auto& one : facts->skipped) note(unit, one.where, one.library);
    }
  }

  /// Records a fact, and returns whether another file gives the same one. That file came earlier,
  /// or knows a namespace that the fact's own file cannot tell.
  bool is_repeat(FileId unit, Location where, const registration::LibraryNamespace& library,
                 std::string what) {
    if (unit == where.file && is_unknown(library) && placed_.contains({unit, where.span.begin}))
      return true;
    const auto entry = givers_.try_emplace({where.file, where.span.begin, std::move(what)}, unit);
    return entry.first->second != unit;
  }

 private:
  static bool is_unknown(const registration::LibraryNamespace& library) {
    return library.kind == registration::LibraryNamespace::Kind::Unknown;
  }

  std::set<std::pair<FileId, std::uint32_t>> placed_;
  std::map<std::tuple<FileId, std::uint32_t, std::string>, FileId> givers_;
};

}  // namespace schemacheck::project
