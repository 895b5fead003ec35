#include "queuegate/net/connection.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <limits>

namespace queuegate::net {

void FreeTlsSession::operator()(SSL* session) const { SSL_free(session); }

Connection::Connection(Descriptor socket, TlsSession session)
    : socket_(std::move(socket)), session_(std::move(session)) {
  ignore_sigpipe();
  if (session_) {
    SSL_set_fd(session_.get(), socket_.number());
  }
}

void Connection::allow(std::chrono::milliseconds time) {
  deadline_ = SteadyTime::clock::now() + time;
  timed_out_ = false;
}

bool Connection::wait(Direction direction) {
  waiting_.store(true, std::memory_order_relaxed);
  timed_out_ = !wait_for(socket_, direction, deadline_);
  waiting_.store(false, std::memory_order_relaxed);
  return !timed_out_;
}

bool Connection::wait_to_retry(int result, Direction plain_direction) {
  if (!session_) {
    return result < 0 && (errno == EAGAIN || errno == EINTR) && wait(plain_direction);
  }
  const int error = SSL_get_error(session_.get(), result);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) {
    return wait(error == SSL_ERROR_WANT_READ ? Direction::in : Direction::out);
  }
  broken_ = error != SSL_ERROR_ZERO_RETURN;
  return false;
}

bool Connection::handshake() {
  while (session_) {
    ERR_clear_error();
    const int result = SSL_do_handshake(session_.get());
    if (result == 1) {
      break;
    }
    if (!wait_to_retry(result, Direction::in)) {
      return false;
    }
  }
  return true;
}

bool Connection::await_input() {
  if (!unread_.empty()) {
    return true;
  }
  const bool buffered_by_tls = session_ && SSL_has_pending(session_.get()) == 1;
  if (!buffered_by_tls && !wait(Direction::in)) {
    return false;
  }
  while (true) {
    ERR_clear_error();
    const int count = session_ ? SSL_read(session_.get(), buffer_.data(), static_cast<int>(buffer_.size()))
                               : static_cast<int>(recv(descriptor(), buffer_.data(), buffer_.size(), 0));
    if (count > 0) {
      unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
      return true;
    }
    if (!wait_to_retry(count, Direction::in)) {
      return false;
    }
  }
}

std::size_t Connection::read(std::span<char> into) {
  if (unread_.empty() && !await_input()) {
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
  while (!bytes.empty()) {
    const std::size_t size = std::min<std::size_t>(bytes.size(), std::numeric_limits<int>::max());
    const int count = session_ ? SSL_write(session_.get(), bytes.data(), static_cast<int>(size))
                               : static_cast<int>(send(descriptor(), bytes.data(), size, 0));
    if (count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!wait_to_retry(count, Direction::out)) {
      return false;
    }
  }
  return true;
}

void Connection::close_gently() {
  if (session_ && !broken_) {
    SSL_shutdown(session_.get());
  }
  shutdown(descriptor(), SHUT_WR);
  while (wait(Direction::in) && recv(descriptor(), buffer_.data(), buffer_.size(), 0) > 0) {
  }
}

void Connection::end_input() const { shutdown(descriptor(), SHUT_RD); }

void Connection::cut() const { shutdown(descriptor(), SHUT_RDWR); }

}  // namespace queuegate::net
