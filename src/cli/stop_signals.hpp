#pragma once

#include <csignal>
#include <tuple>

namespace queuegate::cli {

// For a command that serves until SIGTERM or SIGINT. Threads inherit the mask, so make it before the first.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
  }

  // Gives the signal's name.
  [[nodiscard]] const char* wait() const {
    int received = 0;
    sigwait(&signals_, &received);
    return received == SIGTERM ? "SIGTERM" : "SIGINT";
  }

 private:
  sigset_t signals_{};
};

}  // namespace queuegate::cli
