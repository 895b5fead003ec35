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

// A buffered stream of bytes, plain or TLS. A deadline covers all calls until the next allow(), so a peer
// gains no time by sending a byte at a time. Only one thread may use a Connection, except where noted below.
class Connection {
 public:
  // With a null session, the connection has no TLS.
  Connection(Descriptor socket, TlsSession session);

  // Sets the deadline to `time` from now.
  void allow(std::chrono::milliseconds time);
  [[nodiscard]] bool timed_out() const { return timed_out_; }

  bool handshake();
  // Returns false at the end of the stream, on an error, or at the deadline.
  bool await_input();
  // Returns 0 where await_input() would return false.
  std::size_t read(std::span<char> into);
  bool write(std::string_view bytes);
  // Closing with unread input would reset the connection, and the peer would lose the last answer.
  void close_gently();

  [[nodiscard]] SSL* session() const { return session_.get(); }
  [[nodiscard]] int descriptor() const { return socket_.number(); }

  // Any thread may call the following three methods.
  [[nodiscard]] bool waits_for_peer() const { return waiting_; }
  // The input that has already arrived can still be read and answered.
  void end_input() const;
  void cut() const;

 private:
  struct TlsTransport;

  template <typename Wait>
  auto while_waiting(Wait wait_for_peer);
  bool wait(Direction direction);
  // These two move the socket's own bytes. They give 0 or false if the connection has ended, failed or timed
  // out.
  std::size_t receive(std::span<char> into);
  bool send(std::string_view bytes);
  // Takes the result of a call of OpenSSL, and notes a failure.
  bool succeeded(int tls_result);

  static constexpr std::size_t largest_tls_record = 16384;

  Descriptor socket_;
  TlsSession session_;
  SteadyTime deadline_;
  bool timed_out_ = false;
  bool input_ended_ = false;
  bool broken_ = false;
  std::atomic<bool> waiting_ = false;
  // It is left uninitialised, so that only as much of it takes memory as the requests need.
  std::array<char, largest_tls_record> buffer_;
  std::string_view unread_;
};

}  // namespace queuegate::net
