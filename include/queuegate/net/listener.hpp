#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <thread>

#include "queuegate/net/http.hpp"
#include "queuegate/net/socket.hpp"

namespace queuegate::net {

class Tls;

struct ListenerOptions {
  // Port 0 takes any free port.
  Address address;
  // Null: the listener speaks plain HTTP.
  Tls* tls = nullptr;
  HttpLimits limits;
  std::function<void(Status)> refused;
};

// Accepts connections, and serves each connection on a thread of its own. At the limit of connections, the
// connection that has been silent longest is closed, so idle clients cannot lock the API server out.
class Listener {
 public:
  // Binds at once, and throws Failure if binding fails. Connections wait until start().
  explicit Listener(ListenerOptions options);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // The address has the port that was actually bound.
  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] std::size_t open_connections() const { return open_connections_; }

  void start(Handler handler);
  // From now on each answer tells its client to hang up.
  void begin_drain();
  // Returns once no request has come for `quiet`, or after `longest`.
  void wait_until_quiet(std::chrono::milliseconds quiet, std::chrono::milliseconds longest) const;
  // Answers the requests that are under way, then closes everything.
  void stop();

 private:
  struct Client;
  void accept_until_stopped();
  void accept_client();
  bool evict_idle_client();
  void serve(Client& client);
  void serve_requests(Client& client);
  void collect_finished();
  void close_all();
  void wake() const;

  Tls* tls_;
  HttpService service_;
  Descriptor socket_;
  Descriptor wakeup_;
  Address address_;
  std::atomic<bool> stopping_ = false;
  std::atomic<SteadyTime> last_drained_request_;
  std::atomic<std::size_t> open_connections_ = 0;
  // Only the acceptor's thread touches the list.
  std::list<Client> clients_;
  std::thread acceptor_;
};

}  // namespace queuegate::net
