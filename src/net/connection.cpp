#include "queuegate/net/connection.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <new>

namespace queuegate::net {

namespace {

// A read that blocks needs one system call, where a poll and a read need two. It cannot be given a deadline,
// so it ends after this long, and a poll waits for the rest of the time.
constexpr Seconds longest_blocking_read{1};

bool may_try_again(ssize_t result) { return result < 0 && (errno == EAGAIN || errno == EINTR); }

}  // namespace

// Makes OpenSSL use the Connection's own reads and writes, which keep to its deadline.
struct Connection::TlsTransport {
  static BIO* make(Connection& connection) {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "queuegate connection");
      BIO_meth_set_read_ex(made, read);
      BIO_meth_set_write_ex(made, write);
      BIO_meth_set_ctrl(made, control);
      return made;
    }();
    BIO* transport = BIO_new(method);
    if (transport == nullptr) {
      throw std::bad_alloc();
    }
    BIO_set_data(transport, &connection);
    BIO_set_init(transport, 1);
    return transport;
  }

  static Connection& connection_of(BIO* transport) {
    return *static_cast<Connection*>(BIO_get_data(transport));
  }

  static int read(BIO* transport, char* into, std::size_t size, std::size_t* count) {
    Connection& connection = connection_of(transport);
    *count = connection.receive({into, size});
    BIO_clear_retry_flags(transport);
    if (*count == 0 && connection.timed_out_) {
      // The session must stay usable for the answer that tells of the time-out.
      BIO_set_retry_read(transport);
    }
    return *count > 0 ? 1 : 0;
  }

  static int write(BIO* transport, const char* bytes, std::size_t size, std::size_t* count) {
    *count = connection_of(transport).send({bytes, size}) ? size : 0;
    return *count > 0 ? 1 : 0;
  }

  static long control(BIO* transport, int command, long /*number*/, void* /*data*/) {
    return command == BIO_CTRL_FLUSH || (command == BIO_CTRL_EOF && connection_of(transport).input_ended_)
               ? 1
               : 0;
  }
};

void FreeTlsSession::operator()(SSL* session) const { SSL_free(session); }

Connection::Connection(Descriptor socket, TlsSession session)
    : socket_(std::move(socket)), session_(std::move(session)) {
  ignore_sigpipe();
  let_reads_block(socket_, longest_blocking_read);
  if (session_) {
    BIO* transport = TlsTransport::make(*this);
    SSL_set_bio(session_.get(), transport, transport);
  }
}

void Connection::allow(std::chrono::milliseconds time) {
  deadline_ = SteadyTime::clock::now() + time;
  timed_out_ = false;
}

// The listener may evict a connection for as long as it waits.
template <typename Wait>
auto Connection::while_waiting(Wait wait_for_peer) {
  waiting_.store(true, std::memory_order_relaxed);
  const auto result = wait_for_peer();
  waiting_.store(false, std::memory_order_relaxed);
  return result;
}

bool Connection::wait(Direction direction) {
  timed_out_ = !while_waiting([&] { return wait_for(socket_, direction, deadline_); });
  return !timed_out_;
}

std::size_t Connection::receive(std::span<char> into) {
  ssize_t count = -1;
  bool must_poll = deadline_ - SteadyTime::clock::now() < longest_blocking_read;
  if (!must_poll) {
    count = while_waiting([&] { return recv(descriptor(), into.data(), into.size(), 0); });
    must_poll = may_try_again(count);
  }
  while (must_poll && wait(Direction::in)) {
    count = recv(descriptor(), into.data(), into.size(), MSG_DONTWAIT);
    must_poll = may_try_again(count);
  }
  input_ended_ = count == 0;
  return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
}

bool Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(descriptor(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!may_try_again(count) || !wait(Direction::out)) {
      return false;
    }
  }
  return true;
}

bool Connection::succeeded(int tls_result) {
  if (tls_result != 1) {
    const int error = SSL_get_error(session_.get(), tls_result);
    broken_ = broken_ || (error != SSL_ERROR_ZERO_RETURN && error != SSL_ERROR_WANT_READ);
    ERR_clear_error();
  }
  return tls_result == 1;
}

bool Connection::handshake() { return !session_ || succeeded(SSL_do_handshake(session_.get())); }

bool Connection::await_input() {
  if (unread_.empty()) {
    std::size_t count = 0;
    if (!session_) {
      count = receive(buffer_);
    } else if (!succeeded(SSL_read_ex(session_.get(), buffer_.data(), buffer_.size(), &count))) {
      return false;
    }
    unread_ = {buffer_.data(), count};
  }
  return !unread_.empty();
}

std::size_t Connection::read(std::span<char> into) {
  if (!await_input()) {
    return 0;
  }
  // cpp-httplib reads the headers byte by byte.
  if (into.size() == 1) {
    into.front() = unread_.front();
    unread_.remove_prefix(1);
    return 1;
  }
  const std::size_t count = unread_.copy(into.data(), into.size());
  unread_.remove_prefix(count);
  return count;
}

bool Connection::write(std::string_view bytes) {
  std::size_t count = 0;
  return session_ ? succeeded(SSL_write_ex(session_.get(), bytes.data(), bytes.size(), &count)) : send(bytes);
}

void Connection::close_gently() {
  if (session_ && !broken_) {
    SSL_shutdown(session_.get());
  }
  shutdown(descriptor(), SHUT_WR);
  while (receive(buffer_) > 0) {
  }
}

void Connection::end_input() const { shutdown(descriptor(), SHUT_RD); }

void Connection::cut() const { shutdown(descriptor(), SHUT_RDWR); }

}  // namespace queuegate::net
