#include "queuegate/base/diagnostics/log.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/runtime/clock.hpp"

namespace queuegate {
namespace {

constexpr std::array<std::string_view, 3> level_names{"info", "warning", "error"};

std::atomic<Level> lowest_logged = Level::info;

void add_log_field(std::string& line, std::string_view key, std::string_view value) {
  line.append(",\"").append(key).append("\":");
  append_json_string(value, line);
}

std::string begin_log_line(Level level, std::string_view message) {
  std::string line;
  line.reserve(512);
  line.append(R"({"time":")").append(format_micro_time(system_clock().now()));
  line.append(R"(","level":")").append(level_names.at(static_cast<std::size_t>(level))) += '"';
  add_log_field(line, "message", message);
  return line;
}

void write_log_line(std::string& line) {
  line += "}\n";
  static_cast<void>(std::fwrite(line.data(), 1, line.size(), stderr));
}

}  // namespace

std::optional<Level> parse_level(std::string_view name) {
  const auto* found = std::ranges::find(level_names, name);
  return found == level_names.end() ? std::nullopt
                                    : std::optional(static_cast<Level>(found - level_names.begin()));
}

void set_log_level(Level lowest) { lowest_logged = lowest; }

bool is_logged(Level level) { return level >= lowest_logged; }

void log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
  if (!is_logged(level)) {
    return;
  }
  std::string line = begin_log_line(level, message);
  for (const auto& [key, value] : fields) {
    if (!value.empty()) {
      add_log_field(line, key, value);
    }
  }
  write_log_line(line);
}

void log_object(Level level, std::string_view message, JsonView fields) {
  if (!is_logged(level)) {
    return;
  }
  std::string line = begin_log_line(level, message);
  for (const auto& [key, value] : fields.members()) {
    append_json_string(key, line += ',');
    append_json(value, line += ':');
  }
  write_log_line(line);
}

}  // namespace queuegate
