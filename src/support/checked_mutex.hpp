#pragma once

#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <unordered_map>

namespace schemacheck::support {

/// A mutex that throws where waiting would never end, on one thread or among several.
class CheckedMutex {
 public:
  void lock() {
    const std::thread::id self = std::this_thread::get_id();
    if (owner_ == self || !mutex_.try_lock()) wait(self);
    owner_ = self;
  }
  void unlock() {
    owner_ = std::thread::id();
    mutex_.unlock();
  }

 private:
  void wait(std::thread::id self) {
    static std::mutex graph;
    static std::unordered_map<std::thread::id, const CheckedMutex*> awaited;
    std::unique_lock lock(graph);
    for (std::thread::id owner = owner_;; owner = awaited[owner]->owner_) {
      if (owner == self) throw std::logic_error("a derived value depends on itself");
      if (!awaited.contains(owner)) break;
    }
    awaited[self] = this;
    lock.unlock();
    mutex_.lock();
    lock.lock();
    awaited.erase(self);
  }

  std::mutex mutex_;
  std::atomic<std::thread::id> owner_{};
};

}  // namespace schemacheck::support
