#pragma once

#include <fcntl.h>
#include <sys/socket.h>

#include <mutex>

#include "queuegate/net/socket.hpp"

namespace queuegate::net {

// Lets another thread end a call at any stage. cpp-httplib's own stop() waits until connecting has ended.
class Interrupter {
 public:
  // Duplicates the descriptor, because the original's number may be reused once cpp-httplib has closed it.
  void track(int socket) {
    const std::scoped_lock lock(mutex_);
    socket_ = Descriptor(fcntl(socket, F_DUPFD_CLOEXEC, 0));
  }

  void interrupt() {
    const std::scoped_lock lock(mutex_);
    if (socket_) {
      shutdown(socket_.number(), SHUT_RDWR);
    }
  }

 private:
  std::mutex mutex_;
  Descriptor socket_;
};

}  // namespace queuegate::net
