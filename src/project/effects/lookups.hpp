#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <type_traits>
#include <unordered_set>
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
  /// An answer with what it was made from, on which each asker comes to depend.
  template <typename Answer>
  class Kept final : support::Dependency {
   public:
    template <typename Find>
    explicit Kept(const Find& find) {
      List* const outer = std::exchange(reads(), &read_);
      const std::shared_ptr<void> restore(nullptr, [outer](void*) { reads() = outer; });
      answer_ = find();
      std::unordered_set<const Dependency*> seen;
      std::erase_if(read_, [&](const Dependency* one) { return !seen.insert(one).second; });
    }

    [[nodiscard]] const Answer& get() const {
      List* const asker = reads();
      // A loop or a recursion asks again and again.
      if (asker != nullptr && last_asker_.exchange(asker) != asker) {
        asker->insert(asker->end(), read_.begin(), read_.end());
      }
      return answer_;
    }

   private:
    [[nodiscard]] support::Revision refresh() const override { return 0; }

    List read_;
    Answer answer_;
    mutable std::atomic<const List*> last_asker_ = nullptr;
  };
  template <typename Key, typename Answer>
  using Map = std::map<Key, std::unique_ptr<const Kept<Answer>>>;

  template <typename Key, typename Answer, typename Find>
  const Answer& kept(Map<Key, Answer>& map, const std::type_identity_t<Key>& key, Find find) {
    std::unique_lock lock(mutex_);
    if (std::exchange(revision_, clock_.now) != clock_.now) {
      targets_.clear();
      methods_.clear();
    }
    auto known = map.find(key);
    if (known == map.end()) {
      lock.unlock();
      auto found = std::make_unique<const Kept<Answer>>(find);
      lock.lock();
      known = map.try_emplace(key, std::move(found)).first;
    }
    const Kept<Answer>& answer = *known->second;
    lock.unlock();
    return answer.get();
  }

  const support::Clock& clock_;
  std::mutex mutex_;
  support::Revision revision_ = 0;
  Map<const extract::Node*, extract::Target> targets_;
  Map<std::pair<const void*, std::string_view>, Methods> methods_;
};

}  // namespace schemacheck::project::effects
