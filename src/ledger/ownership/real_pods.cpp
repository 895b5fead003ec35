#include "ownership/real_pods.hpp"

#include <algorithm>

namespace queuegate {
namespace {

bool is_equal_pod(const PodSetRecord& planned, const PodSetRecord& real) {
  return planned.per_pod == real.per_pod && planned.flavors == real.flavors;
}

bool is_on_same_flavors(const PodSetRecord& planned, const PodSetRecord& real) {
  return real.flavors.empty() || planned.flavors == real.flavors;
}

bool is_no_larger(const PodSetRecord& planned, const PodSetRecord& real) {
  return is_on_same_flavors(planned, real) &&
         std::ranges::all_of(real.per_pod, [&planned](const Resources::Entry& entry) {
           return entry.amount <= planned.per_pod.get(entry.name);
         });
}

// A wrapper's own fields give the least that a pod asks for.
bool fills_place(const PodSetRecord& planned, const PodSetRecord& real) {
  return std::ranges::all_of(planned.per_pod, [&real](const Resources::Entry& entry) {
    return entry.amount <= real.per_pod.get(entry.name);
  });
}

// Gives real pods the places that the spec has for pods.
class PodMatching {
 public:
  PodMatching(const std::vector<PodSetRecord>& planned, const RealPods& real)
      : planned_(planned), real_(real) {
    std::ranges::transform(planned, std::back_inserter(free_places_), &PodSetRecord::count);
    std::ranges::transform(real, std::back_inserter(unmatched_), &PodSetRecord::count);
  }

  // Calls matched(pod set's index, real pods, count) for the pods that `suits` pairs with a free place.
  template <typename Suits, typename Matched>
  void match(Suits suits, Matched matched) {
    for (std::size_t real = 0; real < real_.size(); ++real) {
      for (std::size_t set = 0; set < planned_.size() && unmatched_[real] > 0; ++set) {
        const std::int64_t count = std::min(unmatched_[real], free_places_[set]);
        if (count > 0 && suits(planned_[set], real_[real])) {
          unmatched_[real] -= count;
          free_places_[set] -= count;
          matched(set, real_[real], count);
        }
      }
    }
  }

  [[nodiscard]] const std::vector<std::int64_t>& unmatched() const { return unmatched_; }
  [[nodiscard]] const std::vector<std::int64_t>& free_places() const { return free_places_; }

 private:
  const std::vector<PodSetRecord>& planned_;
  const RealPods& real_;
  std::vector<std::int64_t> free_places_;
  std::vector<std::int64_t> unmatched_;
};

}  // namespace

void add_pods(RealPods& total, const std::vector<PodSetRecord>& pods, int sign) {
  for (const PodSetRecord& set : pods) {
    auto equal =
        std::ranges::find_if(total, [&set](const PodSetRecord& each) { return is_equal_pod(each, set); });
    if (equal == total.end()) {
      equal = total.insert(equal, {.per_pod = set.per_pod, .flavors = set.flavors, .demands = set.demands});
    }
    if ((equal->count += sign * set.count) == 0) {
      total.erase(equal);
    }
  }
}

std::int64_t pod_count(const RealPods& pods) {
  std::int64_t count = 0;
  for (const PodSetRecord& set : pods) {
    count += set.count;
  }
  return count;
}

RecordPtr with_real_pods(const WorkloadRecord& record, const RealPods& pods) {
  if (pods.empty()) {
    return nullptr;
  }
  PodMatching matching(record.pods, pods);
  const auto as_planned = [](std::size_t, const PodSetRecord&, std::int64_t) {};
  matching.match(is_equal_pod, as_planned);
  matching.match(is_no_larger, as_planned);
  if (record.is_released() && std::ranges::count(matching.unmatched(), 0) == std::ssize(pods)) {
    return nullptr;
  }
  auto charged = std::make_shared<WorkloadRecord>(record);
  const auto add = [&charged](PodSetRecord set, std::int64_t count) {
    set.count = count;
    charged->pods.edit().push_back(std::move(set));
  };
  matching.match(is_on_same_flavors, [&](std::size_t set, const PodSetRecord& real, std::int64_t count) {
    PodSetRecord larger = record.pods[set];
    larger.per_pod.raise_to(real.per_pod);
    // What the pods share is charged once, with whichever part still has pods.
    if ((charged->pods.edit()[set].count -= count) > 0) {
      larger.shared = {};
    }
    add(std::move(larger), count);
  });
  for (std::size_t real = 0; real < pods.size(); ++real) {
    if (matching.unmatched()[real] > 0) {
      add(pods[real], matching.unmatched()[real]);
    }
  }
  if (!record.is_released()) {
    charged->state = WorkloadState::stopping;
  }
  return charged;
}

WorkloadRecord with_children(const WorkloadRecord& record,
                             const std::vector<const WorkloadRecord*>& children) {
  RealPods pods;
  std::vector<PodSetRecord> sets;
  bool has_phases = false;
  for (const WorkloadRecord* child : children) {
    if (child->kind == "Pod" && !child->pods.empty() && child->pods.front().shared.empty()) {
      add_pods(pods, child->pods, 1);
      continue;
    }
    // The phases of two children say nothing of each other, so only the first child keeps any.
    const bool keeps_phases = !has_phases;
    for (PodSetRecord set : child->pods) {
      set.phases = keeps_phases ? set.phases : 0;
      set.own_demands = nullptr;
      has_phases = has_phases || set.phases != 0;
      sets.push_back(std::move(set));
    }
  }
  sets.insert(sets.end(), pods.begin(), pods.end());

  PodMatching matching(record.pods, sets);
  const auto take_place = [](std::size_t, const PodSetRecord&, std::int64_t) {};
  matching.match(is_equal_pod, take_place);
  matching.match(fills_place, take_place);
  matching.match([](const PodSetRecord&, const PodSetRecord&) { return true; }, take_place);
  for (std::size_t index = 0; index < record.pods.size(); ++index) {
    if (const std::int64_t free = matching.free_places()[index]; free > 0) {
      sets.push_back(record.pods[index]);
      sets.back().count = free;
      sets.back().phases = 0;
    }
  }
  WorkloadRecord sized = record;
  sized.pods = std::move(sets);
  return sized;
}

bool only_enlarges_a_pod(const WorkloadRecord& before, const WorkloadRecord& after, const PodSetRecord& pod) {
  const Resources had = before.total();
  const auto is_added_device = [&had](const Resources::Entry& entry) {
    return entry.name.str().find('/') != std::string::npos && entry.amount > had.get(entry.name);
  };
  // A pod that equals a template whose places are all taken is one pod too many.
  const auto is_its_template = [&pod](const PodSetRecord& set) { return set.per_pod == pod.per_pod; };
  return before.is_released() && after.pod_count() <= before.pod_count() &&
         std::ranges::none_of(after.total(), is_added_device) &&
         std::ranges::none_of(before.pods, is_its_template);
}

}  // namespace queuegate
