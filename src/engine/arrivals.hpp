#pragma once

#include <algorithm>
#include <map>
#include <mutex>

#include "queuegate/ledger/ledger.hpp"

namespace queuegate {

// Hands out times of arrival in the line, each later than the last. The API server may call the mutating
// webhook twice for one request, and the second call must keep the first call's stamp. A stamp that a user
// wrote must not be kept. So the times that were handed out are remembered until the request is validated.
class Arrivals {
 public:
  Time arrival_for(std::optional<Time> stamped, const std::string& user, Time now) {
    const std::scoped_lock lock(mutex_);
    const auto found = stamped ? issued_.find(*stamped) : issued_.end();
    if (found != issued_.end() && found->second == user && *stamped + pending_charge_lifetime > now) {
      return *stamped;
    }
    return last_ = std::max(now, last_ + Time::duration{1});
  }

  void remember(Time arrival, const std::string& user) {
    const std::scoped_lock lock(mutex_);
    issued_.erase(issued_.begin(), issued_.lower_bound(arrival - pending_charge_lifetime));
    issued_.emplace(arrival, user);
  }

  void forget(Time arrival) {
    const std::scoped_lock lock(mutex_);
    issued_.erase(arrival);
  }

 private:
  std::mutex mutex_;
  std::map<Time, std::string> issued_;
  Time last_;
};

}  // namespace queuegate
