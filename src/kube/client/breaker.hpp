#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <mutex>

namespace queuegate::kube {

// Lets another thread break a call at any stage. cpp-httplib's own stop() waits for dialling to end.
class Breaker {
 public:
  Breaker() = default;
  Breaker(const Breaker&) = delete;
  Breaker& operator=(const Breaker&) = delete;
  ~Breaker() { close_copy(); }

  // Keeps a copy, since the number of the original may be reused once it is closed.
  void follow(int socket) {
    const std::scoped_lock lock(mutex_);
    close_copy();
    copy_ = fcntl(socket, F_DUPFD_CLOEXEC, 0);
  }

  void trip() {
    const std::scoped_lock lock(mutex_);
    if (copy_ >= 0) {
      shutdown(copy_, SHUT_RDWR);
    }
  }

 private:
  void close_copy() const {
    if (copy_ >= 0) {
      close(copy_);
    }
  }

  std::mutex mutex_;
  int copy_ = -1;
};

}  // namespace queuegate::kube
