#pragma once

#include <nlohmann/json_fwd.hpp>

#include "queuegate/base/json/json.hpp"

// To and from nlohmann's trees, which build manifests and write indented JSON.
namespace queuegate {

Value from_nlohmann(const nlohmann::json& tree);
nlohmann::json to_nlohmann(JsonView node);

}  // namespace queuegate
