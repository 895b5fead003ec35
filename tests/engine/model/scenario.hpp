#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "journal.hpp"

namespace queuegate::model {

// Plays the seed's scenario. If a promise breaks, gives a report with as few of the steps as still break it.
std::optional<std::string> play_seed(std::uint64_t seed, Journal& journal);

// The journal counts the steps of each sort under these names.
std::vector<std::string_view> step_names();

}  // namespace queuegate::model
