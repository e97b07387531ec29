#pragma once

#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "extract/body.hpp"
#include "support/derived.hpp"

namespace schemacheck::project::effects {

/// What the names in bodies stand for, kept for all operators until a file changes. Any thread may
/// ask.
class Lookups {
 public:
  using Methods = std::vector<const extract::Function*>;

  explicit Lookups(const support::Clock& clock) : clock_(clock) {}

  const extract::Target& target(const extract::Body& body, const extract::Node& global) {
    return kept(targets_, &global, [&] { return body.resolve(global); });
  }
  const Methods& methods(const extract::Body& body, const extract::Node& type,
                         std::string_view name) {
    return kept(methods_, {&type, name}, [&] { return body.methods(type, name); });
  }
  const Methods& any_methods(const extract::Body& body, std::string_view name) {
    return kept(methods_, {&body, name}, [&] { return body.any_methods(name); });
  }

 private:
  template <typename Map, typename Find>
  const typename Map::mapped_type& kept(Map& map, const typename Map::key_type& key, Find find) {
    std::unique_lock lock(mutex_);
    if (std::exchange(revision_, clock_.now) != clock_.now) {
      targets_.clear();
      methods_.clear();
    }
    if (const auto known = map.find(key); known != map.end()) return known->second;
    lock.unlock();
    auto found = find();
    lock.lock();
    return map.try_emplace(key, std::move(found)).first->second;
  }

  const support::Clock& clock_;
  std::mutex mutex_;
  support::Revision revision_ = 0;
  std::map<const extract::Node*, extract::Target> targets_;
  std::map<std::pair<const void*, std::string_view>, Methods> methods_;
};

}  // namespace schemacheck::project::effects
