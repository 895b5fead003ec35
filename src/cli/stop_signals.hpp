#pragma once

#include <csignal>
#include <tuple>

namespace queuegate::cli {

// Blocks SIGTERM and SIGINT, so that a serving command can wait for either signal. Threads inherit the signal
// mask, so construct this object before starting any thread.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGTERM);
    sigaddset(&signals_, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
  }

  // Waits for a signal, and returns the signal's name.
  [[nodiscard]] const char* wait() const {
    int received = 0;
    sigwait(&signals_, &received);
    return received == SIGTERM ? "SIGTERM" : "SIGINT";
  }

 private:
  sigset_t signals_{};
};

}  // namespace queuegate::cli
