#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace queuegate::cli {

// Runs tasks on every core, and hands their outcomes to the caller's thread in the order of the tasks.
// Only a few tasks are unfinished at a time, so input of any length takes little memory.
template <typename Outcome>
class OrderedWork {
 public:
  explicit OrderedWork(std::function<void(Outcome)> take) : take_(std::move(take)) {}

  void add(std::function<Outcome()> work) {
    std::packaged_task<Outcome()> task(std::move(work));
    outcomes_.push_back(task.get_future());
    {
      const std::scoped_lock lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    // No thread is started for a single task, because running the task is quicker than starting a thread.
    if (outcomes_.size() > 1 && threads_.size() < cores_) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
    added_.notify_one();
    if (outcomes_.size() > cores_ * tasks_per_core) {
      take_oldest();
    }
  }

  // Like add(), finish() rethrows the exception of a task.
  void finish() {
    if (threads_.empty() && !tasks_.empty()) {
      tasks_.front()();
    }
    while (!outcomes_.empty()) {
      take_oldest();
    }
  }

 private:
  static constexpr std::size_t tasks_per_core = 4;

  void take_oldest() {
    std::future<Outcome> oldest = std::move(outcomes_.front());
    outcomes_.pop_front();
    take_(oldest.get());
  }

  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
      std::packaged_task<Outcome()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::function<void(Outcome)> take_;
  std::size_t cores_ = std::max(1U, std::thread::hardware_concurrency());
  std::deque<std::future<Outcome>> outcomes_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  std::deque<std::packaged_task<Outcome()>> tasks_;
  // The threads are the last member, so that they are joined before the other members are destroyed.
  std::vector<std::jthread> threads_;
};

}  // namespace queuegate::cli
