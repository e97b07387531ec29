#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/location.hpp"

/// Values that are worked out on demand, once, and again only after something that they read has
/// changed. Any thread may ask for one; inputs change only between runs.
namespace schemacheck::support {

/// Counts the changes of all inputs of one workspace.
using Revision = std::uint32_t;

struct Clock {
  Revision now = 1;
};

/// Something that a `Derived` value can depend on.
class Dependency {
 public:
  Dependency() = default;
  Dependency(const Dependency&) = delete;
  Dependency& operator=(const Dependency&) = delete;
  virtual ~Dependency() = default;

  /// Brings it up to date, and gives the revision in which it last changed.
  [[nodiscard]] virtual Revision refresh() const = 0;

 protected:
  using List = std::vector<const Dependency*>;

  /// Adds this to what the value that this thread is working out has read.
  void record() const {
    List* const read = reads();
    if (read != nullptr && (read->empty() || read->back() != this)) read->push_back(this);
  }
  static List*& reads() {
    static thread_local List* list = nullptr;
    return list;
  }
};

/// An input, such as the content of a file.
class Watched final : public Dependency {
 public:
  void read() const { record(); }
  void change(Clock& clock) { changed_ = ++clock.now; }
  [[nodiscard]] Revision refresh() const override { return changed_; }

 private:
  Revision changed_ = 0;
};

/// The result of `compute`, which must run on one thread and must not come to ask for itself.
///
/// A pointer into another `Derived` value may be kept in this one. Dependencies are checked in the
/// order of reading, so a replaced value is noticed before anything that it owned is touched. If
/// `Value` has `==`, an equal result is no change, and the old value stays.
template <typename Value>
class Derived final : public Dependency {
 public:
  Derived(const Clock& clock, std::function<Value()> compute)
      : clock_(clock), compute_(std::move(compute)) {}

  /// Valid until an input changes.
  [[nodiscard]] const Value& get() const {
    static_cast<void>(refresh());
    record();
    return *value_;
  }

  [[nodiscard]] Revision refresh() const override {
    if (checked_.load(std::memory_order_acquire) == clock_.now) return changed_;
    const std::scoped_lock lock(mutex_);
    if (checked_ != clock_.now && is_stale()) update();
    checked_.store(clock_.now, std::memory_order_release);
    return changed_;
  }

 private:
  class Recording {
   public:
    explicit Recording(List& list) : outer_(std::exchange(reads(), &list)) {}
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { reads() = outer_; }

   private:
    List* outer_;
  };

  [[nodiscard]] bool is_stale() const {
    if (checked_ == 0) return true;
    for (const Dependency* dependency : read_) {
      if (dependency->refresh() > checked_) return true;
    }
    return false;
  }

  void update() const {
    checked_ = 0;  // in case `compute` throws
    read_.clear();
    const Recording recording(read_);
    Value fresh = compute_();
    if constexpr (std::equality_comparable<Value>) {
      if (value_ && *value_ == fresh) return;
    }
    value_.emplace(std::move(fresh));
    changed_ = clock_.now;
  }

  const Clock& clock_;
  std::function<Value()> compute_;
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
  mutable List read_;
  mutable std::atomic<Revision> checked_ = 0;
  mutable Revision changed_ = 0;
};

/// One `Derived` value for each key that is asked for.
template <typename Key, typename Value>
class DerivedMap {
 public:
  DerivedMap(const Clock& clock, std::function<Value(const Key&)> compute)
      : clock_(clock), compute_(std::move(compute)) {}

  [[nodiscard]] const Value& get(const Key& key) const {
    std::unique_lock lock(mutex_);
    auto entry = entries_.find(key);
    if (entry == entries_.end()) {
      entry = entries_.try_emplace(key, clock_, [this, key] { return compute_(key); }).first;
    }
    const Derived<Value>& derived = entry->second;
    lock.unlock();
    return derived.get();
  }

 private:
  const Clock& clock_;
  std::function<Value(const Key&)> compute_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<Key, Derived<Value>> entries_;
};

/// The same for files. Each is asked for many times a run, so one that is known takes no lock.
template <typename Value>
class DerivedMap<FileId, Value> {
 public:
  DerivedMap(const Clock& clock, std::function<Value(const FileId&)> compute)
      : clock_(clock), compute_(std::move(compute)) {}

  [[nodiscard]] const Value& get(FileId file) const {
    // Each row is twice as long as the one before, so none ever moves.
    const std::size_t row = std::bit_width(file + std::uint64_t{1}) - 1;
    const std::size_t column = file + std::uint64_t{1} - (std::uint64_t{1} << row);
    const Slot* const slots = rows_[row].load(std::memory_order_acquire);
    const Derived<Value>* known =
        slots != nullptr ? slots[column].load(std::memory_order_acquire) : nullptr;
    return (known != nullptr ? *known : add(file, row, column)).get();
  }

 private:
  using Slot = std::atomic<const Derived<Value>*>;

  const Derived<Value>& add(FileId file, std::size_t row, std::size_t column) const {
    const std::scoped_lock lock(mutex_);
    if (rows_[row] == nullptr) rows_[row] = slots_.emplace_back(std::size_t{1} << row).data();
    Slot& slot = rows_[row].load()[column];
    if (slot == nullptr)
      slot = &entries_.emplace_back(clock_, [this, file] { return compute_(file); });
    return *slot;
  }

  const Clock& clock_;
  std::function<Value(const FileId&)> compute_;
  mutable std::array<std::atomic<Slot*>, 33> rows_{};
  mutable std::mutex mutex_;
  mutable std::vector<std::vector<Slot>> slots_;
  mutable std::deque<Derived<Value>> entries_;
};

}  // namespace schemacheck::support
