#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/ledger/spend/balance.hpp"

// Spend as it is stored: ConfigMaps named queuegate-spend-0 to -15, each with the accounts that hash to it.
namespace queuegate {

inline constexpr std::size_t checkpoint_shards = 16;

// `account` is Bill::account().
std::size_t shard_of(std::string_view account);
std::string checkpoint_name(std::size_t shard);
// nullopt: the ConfigMap is not a checkpoint.
std::optional<std::size_t> checkpoint_shard(JsonView config_map);

// Gives a checkpoint for each shard, in order, all of the same time.
std::vector<SpendCheckpoint> split_checkpoint(SpendCheckpoint whole);
// Gives a ConfigMap with no namespace.
Value write_checkpoint(std::size_t shard, const SpendCheckpoint& checkpoint);

struct ReadCheckpoint {
  // nullopt: the ConfigMap is damaged or from a newer queuegate.
  std::optional<SpendCheckpoint> checkpoint;
  // In that case, a sentence that names the ConfigMap and the cause.
  std::string problem;
  bool is_newer = false;
};
ReadCheckpoint read_checkpoint(JsonView config_map);

}  // namespace queuegate
