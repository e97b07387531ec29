#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/checked_mutex.hpp"
#include "support/location.hpp"

/// Values that are worked out on demand, once, and again only after something that they read has
/// changed. Any thread may ask for one; inputs change only between runs.
namespace schemacheck::support {

/// Counts the changes of all inputs of one workspace.
using Revision = std::uint32_t;

/// A set of groups of inputs, a bit each. All inputs that have never changed are one group and the
/// others take turns among the rest, so few values have to do with the file that is being edited.
using Groups = std::uint64_t;

class Clock {
 public:
  static constexpr Groups never_changed = 1;

  [[nodiscard]] Revision now() const { return now_; }

  [[nodiscard]] bool has_changed(Groups groups, Revision since) const {
    for (; groups != 0; groups &= groups - 1) {
      if (changed_[std::countr_zero(groups)] > since) return true;
    }
    return false;
  }

  /// Notes the change of an input of that group, and gives its group from now on.
  Groups tick(Groups group) {
    changed_[std::countr_zero(group)] = ++now_;
    return group != never_changed ? group : Groups{2} << (turn_++ % (changed_.size() - 1));
  }

 private:
  Revision now_ = 1;
  std::array<Revision, std::numeric_limits<Groups>::digits> changed_{};
  std::size_t turn_ = 0;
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
  /// Of all the inputs behind it, once it is up to date.
  [[nodiscard]] Groups groups() const { return groups_.load(std::memory_order_acquire); }

 protected:
  struct Reads {
    std::vector<const Dependency*> list;
    Groups groups = 0;
  };

  void set_groups(Groups groups) const { groups_.store(groups, std::memory_order_release); }
  /// Adds this to what the value that this thread is working out has read.
  void record() const {
    Reads* const read = reads();
    if (read == nullptr || (!read->list.empty() && read->list.back() == this)) return;
    read->list.push_back(this);
    read->groups |= groups();
  }
  static Reads*& reads() {
    static thread_local Reads* current = nullptr;
    return current;
  }

 private:
  mutable std::atomic<Groups> groups_ = Clock::never_changed;
};

/// An input, such as the content of a file.
class Watched final : public Dependency {
 public:
  void read() const { record(); }
  void change(Clock& clock) {
    set_groups(clock.tick(groups()));
    changed_ = clock.now();
  }
  [[nodiscard]] Revision refresh() const override { return changed_; }

 private:
  Revision changed_ = 0;
};

/// The result of `compute`, which must run on one thread. If it comes to ask for itself, that
/// throws `std::logic_error`.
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
    const Revision checked = checked_.load(std::memory_order_acquire);
    if (checked == clock_.now()) return changed_;
    if (checked != 0 && !clock_.has_changed(groups(), checked)) {
      checked_.store(clock_.now(), std::memory_order_release);
      return changed_;
    }
    const std::scoped_lock lock(mutex_);
    if (checked_ != clock_.now() && is_stale()) update();
    set_groups(read_.groups);
    checked_.store(clock_.now(), std::memory_order_release);
    return changed_;
  }

 private:
  class Recording {
   public:
    explicit Recording(Reads& own) : outer_(std::exchange(reads(), &own)) {}
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { reads() = outer_; }

   private:
    Reads* outer_;
  };

  [[nodiscard]] bool is_stale() const {
    if (checked_ == 0) return true;
    read_.groups = 0;  // an equal result may have come from other inputs
    for (const Dependency* dependency : read_.list) {
      if (dependency->refresh() > checked_) return true;
      read_.groups |= dependency->groups();
    }
    return false;
  }

  void update() const {
    checked_ = 0;  // in case `compute` throws
    read_.list.clear();
    read_.groups = 0;
    const Recording recording(read_);
    Value fresh = compute_();
    if constexpr (std::equality_comparable<Value>) {
      if (value_ && *value_ == fresh) return;
    }
    value_.emplace(std::move(fresh));
    changed_ = clock_.now();
  }

  const Clock& clock_;
  std::function<Value()> compute_;
  mutable CheckedMutex mutex_;
  mutable std::optional<Value> value_;
  mutable Reads read_;
  mutable std::atomic<Revision> checked_ = 0;
  mutable Revision changed_ = 0;
};

/// One `Derived` value for each key that is asked for.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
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
  mutable std::unordered_map<Key, Derived<Value>, Hash> entries_;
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
