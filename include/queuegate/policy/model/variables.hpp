#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace queuegate {

enum class Escaping : std::uint8_t {
  text,
  // The user's name is made label-safe.
  label,
  // As a label, and a DNS name too, which Kueue asks of a queue.
  queue_name,
};

// What ${namespace} and ${user} stand for.
struct Variables {
  std::string_view ns;
  std::string_view user;

  [[nodiscard]] std::string expand(std::string_view text, Escaping usage = Escaping::text) const;
  // For a message. Offline, where no user may have been given, ${user} stays as it is written.
  [[nodiscard]] std::string show(std::string_view text, Escaping usage = Escaping::text) const;
};

// The glob that matches every expansion of the text.
std::string variables_as_glob(std::string_view text);

inline bool has_variable(std::string_view text) { return text.find("${") != std::string_view::npos; }

}  // namespace queuegate
