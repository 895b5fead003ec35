#include <mutex>

#include "client/channel.hpp"
#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/kube/client/client.hpp"

namespace queuegate::kube {
namespace {

constexpr std::size_t most_idle_channels = 16;

class PooledClient final : public Client {
 public:
  explicit PooledClient(Connection connection)
      : connection_(std::move(connection)), http_options_(http_options(connection_)) {}

  Response send(const Request& request) override { return call(request, nullptr); }
  Response stream(const Request& request, const Receiver& receiver) override {
    return call(request, &receiver);
  }

 private:
  Response call(const Request& request, const Receiver* receiver) {
    const Timeout timeout{.longest = request.timeout, .stop = request.stop};
    try {
      const Identity identity = connection_.credentials->current(timeout);
      Response response = call_as(identity, request, receiver);
      if (response.status != http_status::unauthorized) {
        return response;
      }
      connection_.credentials->refused(identity);
      const Identity renewed = connection_.credentials->current(timeout);
      return renewed == identity ? response : call_as(renewed, request, receiver);
    } catch (const Failure& failure) {
      return {.fault = Fault::not_sent, .fault_text = failure.what()};
    }
  }

  Response call_as(const Identity& identity, const Request& request, const Receiver* receiver) {
    if (request.stop.stop_requested()) {
      return {.fault = Fault::not_sent, .fault_text = "the call was cancelled"};
    }
    std::unique_ptr<Channel> channel = take(identity);
    Response response = channel->call(request, identity.token, receiver);
    if (response.fault == Fault::timed_out) {
      // The network fault behind this timeout has probably cut the idle connections too.
      const std::scoped_lock lock(mutex_);
      idle_.clear();
    } else if (response.fault == Fault::none && !request.stop.stop_requested()) {
      give_back(std::move(channel), identity);
    }
    return response;
  }

  std::unique_ptr<Channel> take(const Identity& identity) {
    {
      const std::scoped_lock lock(mutex_);
      if (identity.certificate_pem != idle_certificate_) {
        idle_.clear();
        idle_certificate_ = identity.certificate_pem;
      }
      if (!idle_.empty()) {
        auto channel = std::move(idle_.back());
        idle_.pop_back();
        return channel;
      }
    }
    return std::make_unique<Channel>(connection_.url, http_options_, identity);
  }

  void give_back(std::unique_ptr<Channel> channel, const Identity& identity) {
    const std::scoped_lock lock(mutex_);
    if (identity.certificate_pem == idle_certificate_ && idle_.size() < most_idle_channels) {
      idle_.push_back(std::move(channel));
    }
  }

  const Connection connection_;
  const net::HttpClientOptions http_options_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Channel>> idle_;
  std::string idle_certificate_;
};

}  // namespace

std::unique_ptr<Client> make_client(Connection connection) {
  if (!connection.credentials) {
    connection.credentials = fixed_credentials({});
  }
  return std::make_unique<PooledClient>(std::move(connection));
}

}  // namespace queuegate::kube
