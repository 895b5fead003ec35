// Kueue's arithmetic over its tree of cohorts, for one resource of one flavor.
#include <algorithm>

#include "queuegate/policy/kueue/objects.hpp"

namespace queuegate {
namespace {

// No real tree is this deep, so a longer chain of cohorts is a cycle.
constexpr int deepest_cohort = 64;

// The amounts at one node of the tree, which is a ClusterQueue or a cohort.
struct QuotaTally {
  // The node's own quota, plus the quota that its children lend.
  Quantity subtree;
  Quantity used;
  // The part of `subtree` that the node does not lend.
  Quantity guaranteed;
  std::optional<Quantity> borrowing_limit;
  std::string_view parent;
};

class QuotaTree {
 public:
  // With a null `cluster`, no quota counts as in use.
  QuotaTree(const KueueObjects& kueue, std::string_view flavor, std::string_view resource,
            const ClusterState* cluster)
      : kueue_(kueue), flavor_(flavor), resource_(resource), cluster_(cluster) {}

  [[nodiscard]] std::optional<Quantity> available_to(const ClusterQueue& queue) const {
    if (in_cycle(queue)) {
      return std::nullopt;
    }
    const auto amount = available(of_queue(queue));
    return amount ? std::optional(at_least_zero(*amount)) : std::nullopt;
  }

 private:
  static Quantity at_least_zero(Quantity amount) { return std::max(amount, Quantity()); }

  [[nodiscard]] bool in_cycle(const QuotaOwner& queue) const {
    auto cohort = kueue_.cohorts.find(queue.parent);
    for (int depth = 0; depth < deepest_cohort && cohort != kueue_.cohorts.end(); ++depth) {
      cohort = kueue_.cohorts.find(cohort->second.parent);
    }
    return cohort != kueue_.cohorts.end();
  }

  [[nodiscard]] KueueQuota quota_of(const QuotaOwner& owner) const {
    const auto flavor = owner.quotas.find(flavor_);
    if (flavor == owner.quotas.end()) {
      return {};
    }
    const auto quota = flavor->second.find(resource_);
    return quota == flavor->second.end() ? KueueQuota{} : quota->second;
  }

  [[nodiscard]] QuotaTally with_own_quota(const QuotaOwner& owner, QuotaTally below) const {
    const KueueQuota quota = quota_of(owner);
    below.subtree = below.subtree + quota.nominal;
    below.guaranteed = quota.lending_limit ? at_least_zero(below.subtree - *quota.lending_limit) : Quantity();
    below.borrowing_limit = quota.borrowing_limit;
    below.parent = owner.parent;
    return below;
  }

  [[nodiscard]] QuotaTally of_queue(const ClusterQueue& queue) const {
    const Quantity used =
        cluster_ == nullptr ? Quantity() : cluster_->kueue_usage(queue.name, flavor_).get(resource_);
    return with_own_quota(queue, {.used = used});
  }

  [[nodiscard]] QuotaTally of_cohort(std::string_view name, int depth) const {
    QuotaTally sum;
    const auto add = [&sum](const QuotaTally& member) {
      sum.subtree = sum.subtree + member.subtree - member.guaranteed;
      sum.used = sum.used + at_least_zero(member.used - member.guaranteed);
    };
    if (const auto members = kueue_.members.find(name);
        members != kueue_.members.end() && depth < deepest_cohort) {
      for (const std::string& queue : members->second.cluster_queues) {
        add(of_queue(kueue_.cluster_queues.at(queue)));
      }
      for (const std::string& cohort : members->second.cohorts) {
        add(of_cohort(cohort, depth + 1));
      }
    }
    const auto cohort = kueue_.cohorts.find(name);
    return cohort == kueue_.cohorts.end() ? sum : with_own_quota(cohort->second, sum);
  }

  [[nodiscard]] std::optional<Quantity> available(const QuotaTally& node) const {
    if (node.parent.empty()) {
      return node.subtree - node.used;
    }
    // A Cohort that was not given may have any quota, and any parent.
    auto from_parent = kueue_.knows("Cohort") ? available(of_cohort(node.parent, 0)) : std::nullopt;
    if (node.borrowing_limit) {
      const Quantity allowed = node.subtree + *node.borrowing_limit - std::max(node.used, node.guaranteed);
      from_parent = std::min(allowed, from_parent.value_or(allowed));
    }
    return from_parent ? std::optional(at_least_zero(node.guaranteed - node.used) + *from_parent)
                       : std::nullopt;
  }

  const KueueObjects& kueue_;
  std::string_view flavor_;
  std::string_view resource_;
  const ClusterState* cluster_;
};

}  // namespace

const LocalQueue* KueueObjects::find_local_queue(std::string_view ns, std::string_view name) const {
  for (const std::string_view listed_under : {ns, std::string_view()}) {
    const auto queues = local_queues.find(listed_under);
    if (queues == local_queues.end()) {
      continue;
    }
    if (const auto queue = queues->second.find(name); queue != queues->second.end()) {
      return &queue->second;
    }
  }
  return nullptr;
}

std::optional<Quantity> KueueObjects::most_ever(const ClusterQueue& queue, std::string_view flavor,
                                                std::string_view resource) const {
  return QuotaTree(*this, flavor, resource, nullptr).available_to(queue);
}

std::optional<Quantity> KueueObjects::free_now(const ClusterQueue& queue, std::string_view flavor,
                                               std::string_view resource, const ClusterState& cluster) const {
  return QuotaTree(*this, flavor, resource, &cluster).available_to(queue);
}

}  // namespace queuegate
