#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>
#include <utility>

namespace substep::app {

/// Runs jobs in order on one lasting thread, and finishes them all before it goes. A new thread for each load would
/// stall a window on NVIDIA's driver, for 35 ms as it began and 15 ms as it ended.
class Worker {
 public:
  Worker() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

  template <typename Job>
  auto run(Job job) {
    std::packaged_task<decltype(job())()> task(std::move(job));
    auto result = task.get_future();
    {
      const std::lock_guard lock(mutex_);
      jobs_.emplace_back(std::move(task));
    }
    added_.notify_one();
    return result;
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
      std::packaged_task<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      std::exchange(job, {})();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::jthread thread_;
};

}  // namespace substep::app
