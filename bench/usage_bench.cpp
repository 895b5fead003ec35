// The size of the stored usage of 1,000 namespaces of 10 users after two years, in which every user ran
// something every day and has a Job running. One shard is built, and stands for all.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "queuegate/accounting/stored.hpp"

namespace {

using namespace queuegate;
using namespace queuegate::accounting;

constexpr int users_per_shard = 10'000 / usage_shards;
constexpr int days_kept = 92;
constexpr int latest_runs = 300;
// etcd is compacted every five minutes, to the revision of five minutes before.
constexpr int etcd_history_seconds = 600;
constexpr int save_interval_seconds = 40;
constexpr int copies_per_second = 2;

class Site {
 public:
  Run run_of(int user, int longest_seconds) {
    const auto gpus = static_cast<std::int64_t>(1 + (random_() % 8));
    const RunSize size{.resources = {{"cpu", Quantity::whole(gpus * 6)},
                                     {"memory", Quantity::whole(gpus * 30'000'000'000)},
                                     {"nvidia.com/gpu", Quantity::whole(gpus)}},
                       .rate = Rate::from_ticks(Rate::parse("1.258031").value_or(Rate()).ticks() * gpus)};
    const Seconds time(random_() % longest_seconds);
    const Time start = Time(Seconds(1'800'000'000 + (random_() % 86400)));
    return {
        .subject = {.ns = fmt::format("lab-{:06x}", stable_hash(std::to_string(user / 10)) % 0xffffff),
                    .kind = "Job",
                    .name = fmt::format("train-{:08x}", random_() % 0xffffffff),
                    .uid = fmt::format("{:016x}{:016x}", random_(), random_()),
                    .user = fmt::format("{:010x}@uni.example", stable_hash(fmt::format("{}u", user)) >> 24U),
                    .queue = "research",
                    .flavors = "a100",
                    .labels = {{"uni.example/project", fmt::format("project-{}", user / 3)}},
                    .submitted = start},
        .started = start,
        .ended = start + time,
        .resources = size.resources,
        .usage = Usage::of(size, time)};
  }

  UsageTable table(int days) {
    UsageTable table;
    for (int user = 0; user < users_per_shard; ++user) {
      const Run run = run_of(user, days * 86400);
      table.add(run.subject.ns, UsageKey::of(run.subject), {.runs = 1 + (user % 9), .usage = run.usage});
    }
    return table;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same site each time.
};

}  // namespace

int main() {
  Site site;
  const Date today = parse_date("2027-01-31").value_or(Date());
  const std::size_t day = stored_size(write_archive(0, {today}, site.table(1)));
  const std::size_t month = stored_size(write_archive(0, Period::month_of(today), site.table(30)));

  RecentUsage recent{.days = {{{today}, site.table(1)}}};
  for (int user = 0; user < users_per_shard; ++user) {
    const Run run = site.run_of(user, 86400);
    add_open_run(recent.open, {run, std::make_shared<const RunSize>(RunSize{.resources = run.resources})});
    if (user < latest_runs) {
      recent.latest.push_back(site.run_of(user, 86400));
    }
  }
  const std::size_t changing = stored_size(write_recent_usage(0, recent));

  const std::string ns = site.run_of(0, 1).subject.ns;
  UsageTables archived;
  for (int back = 1; back <= 30; ++back) {
    archived[{today - std::chrono::days{back}}] = site.table(1).only(ns);
  }
  for (int back = 1; back <= months_kept_by_day; ++back) {
    archived[Period::month_of(first_of_month(today, -back))] = site.table(30).only(ns);
  }
  const UsageTables last_day{{{today}, site.table(1).only(ns)}};
  const std::size_t copy =
      write_copy({.ns = ns, .archived = pack_tables(archived), .recent = pack_tables(last_day)})
          .dump()
          .size();

  const std::size_t stored =
      (usage_shards * ((days_kept * day) + ((months_kept - months_kept_by_day) * month) + changing)) +
      (1000 * copy);
  const std::size_t history = (usage_shards * changing * etcd_history_seconds / save_interval_seconds) +
                              (copy * copies_per_second * etcd_history_seconds);
  fmt::print(R"({{"stored": {}, "old": {}, "largest": {}}})"
             "\n",
             stored, history, std::max({day, month, changing, copy}));
}
