#pragma once

#include <openssl/types.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "queuegate/net/socket.hpp"

namespace queuegate::net {

struct FreeTlsSession {
  void operator()(SSL* session) const;
};
using TlsSession = std::unique_ptr<SSL, FreeTlsSession>;

// A buffered stream of bytes, plain or TLS. One deadline covers every call until it is set again, so a peer
// gains nothing by sending a byte at a time. One thread uses it; the calls that say so are for others.
class Connection {
 public:
  // With no session it is plain.
  Connection(Descriptor socket, TlsSession session);

  void allow(std::chrono::milliseconds time);
  [[nodiscard]] bool timed_out() const { return timed_out_; }

  bool handshake();
  // False at the end of the stream, on an error, or at the deadline.
  bool await_input();
  // 0 where await_input() is false.
  std::size_t read(std::span<char> into);
  bool write(std::string_view bytes);
  // Closing with unread input would reset the connection, and the peer would lose the last answer.
  void close_gently();

  [[nodiscard]] SSL* session() const { return session_.get(); }
  [[nodiscard]] int descriptor() const { return socket_.number(); }

  // For any thread.
  [[nodiscard]] bool waits_for_peer() const { return waiting_; }
  // For any thread. What has arrived can still be read and answered.
  void end_input() const;
  // For any thread.
  void cut() const;

 private:
  bool wait(Direction direction);
  // After a call that moved no bytes: waits for what it lacked. False if it cannot go on.
  bool wait_to_retry(int result, Direction plain_direction);

  static constexpr std::size_t largest_tls_record = 16384;

  Descriptor socket_;
  TlsSession session_;
  SteadyTime deadline_;
  bool timed_out_ = false;
  bool broken_ = false;
  std::atomic<bool> waiting_ = false;
  std::array<char, largest_tls_record> buffer_{};
  std::string_view unread_;
};

}  // namespace queuegate::net
