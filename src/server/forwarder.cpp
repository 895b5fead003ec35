#include "queuegate/server/forwarder.hpp"

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/diagnostics/log.hpp"

namespace queuegate::server {
namespace {

constexpr const char* forwarded_header = "Queuegate-Forwarded";
constexpr std::size_t most_open_connections = 32;
constexpr Seconds longest_dial{1};

}  // namespace

bool Forwarder::was_forwarded(const net::Request& request) {
  return !request.header(forwarded_header).empty();
}

std::optional<net::Reply> Forwarder::forward(const std::string& leader, net::Request& request) {
  const auto address = net::Address::parse(leader);
  if (!address || was_forwarded(request)) {
    return std::nullopt;
  }
  net::Call call{.method = request.method(),
                 .target = request.target(),
                 .headers = {{forwarded_header, "1"}},
                 .body = request.body()};
  if (std::string credentials = request.header("Authorization"); !credentials.empty()) {
    call.headers.emplace_back("Authorization", std::move(credentials));
  }
  try {
    net::Reply reply = deliver(*address, call);
    if (failing_.exchange(false)) {
      log(Level::info, "the leader answers again", {{"leader", leader}});
    }
    return reply;
  } catch (const Failure& failure) {
    if (!failing_.exchange(true)) {
      log(Level::warning, "cannot forward to the leader", {{"leader", leader}, {"error", failure.what()}});
    }
    return std::nullopt;
  }
}

net::Reply Forwarder::deliver(const net::Address& leader, const net::Call& call) {
  std::unique_ptr<net::Connection> connection = take_open(leader);
  std::optional<net::Reply> reply;
  if (connection) {
    connection->allow(timeout_);
    reply = net::send_call(*connection, leader, call);
  }
  // The leader may have closed the idle connection. A review that arrives twice is still charged only once.
  if (!reply && (!connection || !connection->timed_out())) {
    connection = dial(leader);
    reply = net::send_call(*connection, leader, call);
  }
  if (!reply) {
    throw Failure(connection->timed_out() ? "it did not answer in time" : "it closed the connection");
  }
  if (reply->connection_reusable) {
    keep_open(leader, std::move(connection));
  }
  return std::move(*reply);
}

std::unique_ptr<net::Connection> Forwarder::dial(const net::Address& leader) const {
  net::Descriptor socket = net::connect_to(leader, SteadyTime::clock::now() + longest_dial);
  if (!socket) {
    throw Failure("it cannot be reached; is its --advertise address right?");
  }
  auto connection = std::make_unique<net::Connection>(std::move(socket), tls_.connect());
  connection->allow(timeout_);
  if (!connection->handshake()) {
    throw Failure("the TLS handshake did not finish");
  }
  if (tls_.identify(*connection->session()) != net::Peer::replica) {
    throw Failure("it shows another certificate; all replicas must share one");
  }
  return connection;
}

std::unique_ptr<net::Connection> Forwarder::take_open(const net::Address& leader) {
  const std::scoped_lock lock(mutex_);
  if (open_to_ != leader) {
    open_to_ = leader;
    open_.clear();
  }
  if (open_.empty()) {
    return nullptr;
  }
  std::unique_ptr<net::Connection> connection = std::move(open_.back());
  open_.pop_back();
  return connection;
}

void Forwarder::keep_open(const net::Address& leader, std::unique_ptr<net::Connection> connection) {
  const std::scoped_lock lock(mutex_);
  if (open_to_ == leader && open_.size() < most_open_connections) {
    open_.push_back(std::move(connection));
  }
}

}  // namespace queuegate::server
