#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "semantic/cpp/lookup.hpp"

namespace schemacheck::semantic::cpp {

/// The functions that a project registers for ATen's dispatch stubs. A call of a stub passes all
/// its arguments but the first, a device type, to one of them.
class Stubs {
 public:
  explicit Stubs(const Files& files);

  struct Registration {
    FileId file = 0;
    Declarations functions{};
  };
  [[nodiscard]] std::vector<Registration> of(FileId caller, std::string_view stub) const;

 private:
  struct Entry {
    std::string stub;
    std::string function;
    FileId file = 0;
    std::uint32_t offset = 0;

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  [[nodiscard]] std::vector<Entry> read(FileId file) const;
  [[nodiscard]] std::vector<Entry> read_all() const;

  const Files& files_;
  support::DerivedMap<FileId, std::vector<Entry>> in_file_;
  support::Derived<std::vector<Entry>> all_;  // sorted by stub
};

}  // namespace schemacheck::semantic::cpp
