#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace schemacheck::support {

/// The threads of a `parallel_for`. They also serve the calls that are nested in it, so that one
/// long chain of steps leaves no core idle.
class ThreadPool {
 public:
  using Work = std::function<void(std::size_t)>;

  ThreadPool() { current() = this; }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    current() = nullptr;
    std::unique_lock lock(mutex_);
    is_stopping_ = true;
    lock.unlock();
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  /// The one that this thread belongs to, if any.
  static ThreadPool*& current() {
    static thread_local ThreadPool* pool = nullptr;
    return pool;
  }

  void run(std::size_t count, unsigned jobs, const Work& work) {
    Batch batch{count, work};
    std::unique_lock lock(mutex_);
    open_.push_back(&batch);
    grow(std::min<std::size_t>(jobs, count));
    changed_.notify_all();
    drain(batch, lock);
    serve(lock, [&] { return batch.workers == 0; });
    if (batch.failure) std::rethrow_exception(batch.failure);
  }

 private:
  struct Batch {
    std::size_t count;
    const Work& work;
    std::atomic<std::size_t> next = 0;
    std::size_t workers = 0;
    std::exception_ptr failure{};
  };

  void grow(std::size_t wanted) {
    try {
      while (threads_.size() + 1 < wanted) {
        threads_.emplace_back([this] {
          current() = this;
          std::unique_lock lock(mutex_);
          serve(lock, [this] { return is_stopping_; });
        });
      }
    } catch (const std::exception&) {
      // Fewer threads than asked for still finish the work.
    }
  }

  template <typename Test>
  void serve(std::unique_lock<std::mutex>& lock, const Test& is_over) {
    while (!is_over()) open_.empty() ? changed_.wait(lock) : drain(*open_.front(), lock);
  }

  void drain(Batch& batch, std::unique_lock<std::mutex>& lock) {
    ++batch.workers;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (std::size_t index = batch.next++; index < batch.count; index = batch.next++) {
        batch.work(index);
      }
    } catch (...) {
      batch.next = batch.count;
      failure = std::current_exception();
    }
    lock.lock();
    if (!batch.failure) batch.failure = failure;
    std::erase(open_, &batch);
    if (--batch.workers == 0) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Batch*> open_;  // those that may have work left
  std::vector<std::thread> threads_;
  bool is_stopping_ = false;
};

/// Calls `work(index)` for each index below `count` on up to `jobs` threads, the caller's among
/// them. The first exception stops the rest and is rethrown.
template <typename Work>
void parallel_for(std::size_t count, unsigned jobs, const Work& work) {
  if (jobs <= 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
  } else if (ThreadPool* const pool = ThreadPool::current()) {
    pool->run(count, jobs, std::cref(work));
  } else {
    ThreadPool().run(count, jobs, std::cref(work));
  }
}

}  // namespace schemacheck::support
