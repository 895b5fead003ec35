#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/client.hpp"

namespace queuegate::kube {

inline constexpr std::string_view lease_name = "queuegate";
// A crash costs renew_deadline plus the handover, which must leave time for a list within kubectl's ten
// retries of one second.
inline constexpr Seconds renew_interval{1};
inline constexpr Seconds renew_deadline{3};
inline constexpr Seconds lease_duration{4};

struct LeaseOptions {
  std::string ns;
  // The holderIdentity.
  std::string address;
  // Tells this process from an earlier one at the same address.
  std::string process;
  Seconds handover{};
};

// One unbroken time as the holder.
struct Tenure {
  // Counts from 1 in each process.
  std::uint64_t number = 0;
  // What earlier holders granted has had its time to be stored.
  SteadyTime serve_from;
  // Moves with each renewal.
  SteadyTime grant_until;
};

struct LeaseHolder {
  std::string address;
  SteadyTime expires;
  // It was seen to renew the Lease, and said that it serves.
  bool serving = false;
};

// One candidate's side of the election. Times count on the local steady clock, so no two clocks need agree.
// For one thread, which calls a step a few times a second.
class Lease {
 public:
  // The caller must own the advertised port by now.
  Lease(Client& client, const Clock& clock, LeaseOptions options);

  // Renews the Lease, or reads it and takes it if it is free. `serving` is told to the others.
  void contend(bool serving, const std::stop_token& stop = {});
  // Only reads it.
  void observe(const std::stop_token& stop = {});
  // `settled` says that nothing granted is still on its way, so that the next holder need not wait.
  void resign(bool settled);

  [[nodiscard]] const std::optional<Tenure>& tenure() const { return tenure_; }
  // Nothing if the Lease is free or this process's.
  [[nodiscard]] std::optional<LeaseHolder> other_holder() const;

 private:
  bool read(const std::stop_token& stop);
  void renew(bool serving, const std::stop_token& stop);
  void take(SteadyTime serve_from, const std::stop_token& stop);
  Response write(JsonView lease, const std::stop_token& stop);
  void report(const Response& response);
  [[nodiscard]] Value as_holder(std::string_view state) const;
  [[nodiscard]] bool is_mine() const;
  [[nodiscard]] Seconds recorded_duration() const;
  // When a new holder may serve; nothing if the Lease cannot be taken yet.
  [[nodiscard]] std::optional<SteadyTime> opening() const;

  Client& client_;
  const Clock& clock_;
  const LeaseOptions options_;
  const SteadyTime started_;
  RepeatedErrorLog errors_;
  // As last seen; null if there is none.
  Value stored_;
  SteadyTime changed_at_;
  // How many states of it were seen, its absence included.
  std::uint64_t sightings_ = 0;
  std::optional<Tenure> tenure_;
  std::uint64_t tenures_ = 0;
};

}  // namespace queuegate::kube
