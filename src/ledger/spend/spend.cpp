#include "queuegate/ledger/spend/spend.hpp"

#include "state.hpp"

namespace queuegate {

void Spend::restore(const std::vector<SpendCheckpoint>& checkpoints) const {
  state_->write([&] {
    std::vector<PricedRun> runs = state_->runs.ended();
    for (const auto& [key, entry] : state_->entries.all()) {
      const WorkloadRecord* record = entry.counted();
      if (auto run = record == nullptr ? std::nullopt : run_of(*state_->accounts.policy(), *record)) {
        run->assumed_start = state_->runs.assumed_start_of(*record);
        runs.push_back(std::move(*run));
      }
    }
    state_->accounts.budgets.restore(checkpoints, runs);
    ++state_->spend_revision;
  });
}

SpendCheckpoint Spend::checkpoint() const {
  const auto lock = state_->lock();
  return state_->accounts.budgets.checkpoint();
}

LedgerSnapshot Spend::budgets() const {
  const auto lock = state_->lock();
  return {.policy = state_->accounts.policy(),
          .time = state_->clock.now(),
          .budgets = state_->accounts.budgets.usage()};
}

std::uint64_t Spend::revision() const {
  const auto lock = state_->lock();
  return state_->spend_revision;
}

void Spend::set_unknown(std::function<std::string(const std::string& account)> reason) const {
  state_->write([&] { state_->accounts.budgets.unknown_spend = std::move(reason); });
}

}  // namespace queuegate
