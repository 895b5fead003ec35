#include "queuegate/net/listener.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/net/tls.hpp"

namespace queuegate::net {
namespace {

// How long a peer has to read its last answer, and how long requests have to finish when the listener stops.
constexpr Seconds closing_grace{2};
constexpr std::chrono::milliseconds pause_without_descriptors{50};

}  // namespace

struct Listener::Client {
  Client(Descriptor socket, TlsSession session) : connection(std::move(socket), std::move(session)) {}

  // The client with the lowest priority is evicted first.
  [[nodiscard]] std::pair<bool, SteadyTime> priority() const { return {known, last_active}; }

  Connection connection;
  std::atomic<SteadyTime> last_active = SteadyTime::clock::now();
  std::atomic<bool> known = false;
  std::atomic<bool> in_request = false;
  std::atomic<bool> finished = false;
  bool evicted = false;
  // The thread is the last member, so that it is joined before the other members are destroyed.
  std::jthread thread;
};

Listener::Listener(ListenerOptions options)
    : tls_(options.tls),
      service_{.limits = options.limits, .refused = std::move(options.refused)},
      socket_(listen_on(options.address)),
      wakeup_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)),
      address_{.host = options.address.host, .port = bound_port(socket_)} {}

Listener::~Listener() { stop(); }

void Listener::start(Handler handler) {
  service_.handler = std::move(handler);
  acceptor_ = std::thread([this] { accept_until_stopped(); });
}

void Listener::begin_drain() {
  last_drained_request_ = SteadyTime::clock::now();
  service_.draining = true;
}

void Listener::wait_until_quiet(std::chrono::milliseconds quiet, std::chrono::milliseconds longest) const {
  const SteadyTime latest = SteadyTime::clock::now() + longest;
  const auto end = [&] { return std::min<SteadyTime>(latest, last_drained_request_.load() + quiet); };
  while (SteadyTime::clock::now() < end()) {
    std::this_thread::sleep_until(end());
  }
}

void Listener::stop() {
  service_.draining = true;
  stopping_ = true;
  if (acceptor_.joinable()) {
    wake();
    acceptor_.join();
  }
}

void Listener::wake() const { eventfd_write(wakeup_.number(), 1); }

void Listener::accept_until_stopped() {
  while (!stopping_) {
    std::array<pollfd, 2> watched{
        {{.fd = socket_.number(), .events = POLLIN}, {.fd = wakeup_.number(), .events = POLLIN}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[1].revents != 0) {
      collect_finished();
    }
    if (watched[0].revents != 0) {
      accept_client();
    }
  }
  close_all();
}

void Listener::accept_client() {
  Descriptor socket = accept_from(socket_);
  if (!socket) {
    if (errno == EMFILE || errno == ENFILE) {
      evict_idle_client();
      std::this_thread::sleep_for(pause_without_descriptors);
    }
    return;
  }
  if (clients_.size() >= service_.limits.connections && !evict_idle_client()) {
    return;
  }
  try {
    std::list<Client> arrival;
    Client& client = arrival.emplace_back(std::move(socket), tls_ != nullptr ? tls_->accept() : nullptr);
    client.thread = std::jthread([this, &client] { serve(client); });
    clients_.splice(clients_.end(), arrival);
    open_connections_ = clients_.size();
  } catch (const std::exception& error) {
    log(Level::warning, "a connection was turned away", {{"error", error.what()}});
  }
}

bool Listener::evict_idle_client() {
  Client* victim = nullptr;
  for (Client& client : clients_) {
    if (!client.evicted && client.connection.waits_for_peer() &&
        (victim == nullptr || client.priority() < victim->priority())) {
      victim = &client;
    }
  }
  if (victim != nullptr) {
    victim->evicted = true;
    victim->connection.cut();
  }
  return victim != nullptr;
}

void Listener::serve(Client& client) {
  try {
    serve_requests(client);
  } catch (const std::exception& error) {
    log(Level::error, "a connection failed", {{"error", error.what()}});
  }
  client.finished = true;
  wake();
}

void Listener::serve_requests(Client& client) {
  Connection& connection = client.connection;
  connection.allow(service_.limits.transfer);
  if (!connection.handshake()) {
    return;
  }
  const Peer peer = tls_ != nullptr ? tls_->identify(*connection.session()) : Peer::stranger;
  client.known = peer != Peer::stranger;

  HttpSession session(service_, connection, peer);
  for (bool open = true; open;) {
    connection.allow(service_.limits.idle);
    if (!connection.await_input()) {
      break;
    }
    client.in_request = true;
    open = session.serve_request();
    client.in_request = false;
    client.last_active = SteadyTime::clock::now();
    if (service_.draining) {
      last_drained_request_ = client.last_active.load();
      open = open && !stopping_;
    }
  }
  connection.allow(closing_grace);
  connection.close_gently();
}

void Listener::collect_finished() {
  eventfd_t wakeups = 0;
  eventfd_read(wakeup_.number(), &wakeups);
  clients_.remove_if([](const Client& client) { return client.finished.load(); });
  open_connections_ = clients_.size();
}

void Listener::close_all() {
  socket_ = {};
  for (const Client& client : clients_) {
    if (!client.in_request) {
      client.connection.end_input();
    }
  }
  const SteadyTime deadline = SteadyTime::clock::now() + closing_grace;
  do {
    collect_finished();
  } while (!clients_.empty() && wait_for(wakeup_, Direction::in, deadline));
  for (const Client& client : clients_) {
    client.connection.cut();
  }
  clients_.clear();
  open_connections_ = 0;
}

}  // namespace queuegate::net
