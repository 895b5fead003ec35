#pragma once

// Leader election on a Lease, arranged so that two replicas never grant the same quota.
//
// No two clocks are compared. Each replica counts on its own steady clock, from a moment that errs on the
// safe side. The holder counts from when it sent a renewal, which is before the API server stored the
// renewal. A follower counts from when it saw the Lease change, which is after. So the holder stops granting
// before any follower thinks that the Lease has expired.
//
// Stopping is not enough, because a create that the holder allowed may still be on its way to etcd, and the
// next holder would not count it. The next holder therefore waits for the handover, counted from the last
// moment at which the old holder can have granted.
//
// With a duration of 4 s and a handover of 5 s:
//
//   0.0 s  A sends a renewal, and may now grant until 3.0 s.
//   0.1 s  B sees the renewal.
//   0.6 s  A allows a create, and then crashes, freezes or is cut off. The renewal due at 1.0 s never comes.
//   3.0 s  If A is still alive, it stops granting.
//   4.1 s  B has seen no change for 4 s, and takes the Lease. A cannot have granted after 3.1 s.
//   8.1 s  The handover is over. B catches up with the cluster, finds A's create, and begins to grant.
//
// A holder that stops cleanly first waits until it has seen its creates stored. It then marks the Lease as
// settled, and the next holder does not wait.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::kube {

inline constexpr std::string_view lease_name = "queuegate";

// The other times follow from the duration, which is the only one that a Lease records. A follower can thus
// tell the deadline of a holder whose settings differ from its own.
struct LeaseTimers {
  // By default a crash costs 8 s, which is within kubectl's ten retries of one second.
  Seconds duration{4};

  [[nodiscard]] std::chrono::milliseconds renew_interval() const {
    return std::chrono::milliseconds{duration} / 4;
  }
  [[nodiscard]] std::chrono::milliseconds renew_deadline() const { return duration - renew_interval(); }
};

struct LeaseOptions {
  std::string ns;
  // The holderIdentity.
  std::string address;
  // Tells this process from an earlier process at the same address.
  std::string process;
  Seconds handover{};
  LeaseTimers timers;
};

// One unbroken time as the holder.
struct Tenure {
  // Counts from 1 in each process.
  std::uint64_t number = 0;
  // The end of the handover.
  SteadyTime serve_from;
  // Moves with each renewal.
  SteadyTime grant_until;
};

struct LeaseHolder {
  std::string address;
  SteadyTime expires;
  // The holder was seen to renew the Lease, and said that it answers reviews.
  bool serving = false;
};

// Selects the Lease, for a watch.
Collection lease_collection(const std::string& ns);

// One candidate's side of the election. For one thread.
class Lease {
 public:
  // The caller must own the advertised port by now.
  Lease(Client& client, const Clock& clock, LeaseOptions options);

  // The holder renews the Lease if that is due, and records `serving` in it. Any other candidate reads the
  // Lease, and takes it if it is free.
  void contend(bool serving, const std::stop_token& stop = {});
  // Reads the Lease, and never takes it.
  void observe(const std::stop_token& stop = {});
  // `settled` says that no allowed create is still on its way, so that the next holder need not wait.
  void resign(bool settled);

  [[nodiscard]] const std::optional<Tenure>& tenure() const { return tenure_; }
  // nullopt: the Lease is free, or names this process's address.
  [[nodiscard]] std::optional<LeaseHolder> other_holder() const;
  // When the API server last answered a read of the Lease or stored a write.
  [[nodiscard]] SteadyTime last_contact() const { return last_contact_; }

 private:
  bool read(const std::stop_token& stop);
  void renew(bool serving, const std::stop_token& stop);
  void take(SteadyTime serve_from, const std::stop_token& stop);
  Response write(JsonView lease, const std::stop_token& stop);
  void note_change(Value lease);
  void report(const Response& response);
  [[nodiscard]] Value as_holder(std::string_view state) const;
  [[nodiscard]] bool is_mine() const;
  // When a new holder may serve. nullopt: the Lease cannot be taken yet.
  [[nodiscard]] std::optional<SteadyTime> earliest_service() const;

  Client& client_;
  const Clock& clock_;
  const LeaseOptions options_;
  const SteadyTime started_;
  RepeatedErrorLog errors_;
  // The Lease as it was last seen, or null if there was no Lease.
  Value stored_;
  SteadyTime changed_at_;
  SteadyTime last_contact_ = SteadyTime::min();
  // The last holder's timers, or this candidate's if those are longer.
  LeaseTimers holder_timers_;
  // How many states of the Lease were seen, its absence included.
  std::uint64_t sightings_ = 0;
  std::optional<Tenure> tenure_;
  std::uint64_t tenures_ = 0;
};

}  // namespace queuegate::kube
