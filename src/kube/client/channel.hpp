#pragma once

#include <memory>

#include "queuegate/kube/client/client.hpp"

namespace queuegate::kube {

// One connection, for one call at a time. It is dialled again when the server has closed it.
class Channel {
 public:
  // Only the identity's certificate is used. Throws Failure.
  Channel(const Connection& connection, const Identity& identity);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // With no receiver the body is kept.
  Response call(const Request& request, const std::string& token, const Receiver* receiver);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace queuegate::kube
