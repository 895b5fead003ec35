#include "queuegate/base/runtime/wakeup.hpp"

namespace queuegate {

void Wakeup::notify() {
  {
    const std::scoped_lock lock(mutex_);
    notified_ = true;
  }
  changed_.notify_all();
}

bool Wakeup::wait(std::chrono::milliseconds longest, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, stop, longest, [this] { return notified_; });
  notified_ = false;
  return !stop.stop_requested();
}

bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  return Wakeup().wait(time, stop);
}

}  // namespace queuegate
