#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace queuegate {

// How a user's name is written in place of ${user}.
enum class Escaping : std::uint8_t {
  // The name is written unchanged.
  text,
  // The name is made a valid label value.
  label,
  // The name is made a valid label value and a DNS name, as Kueue requires of a queue's name.
  queue_name,
};

// What ${namespace} and ${user} stand for.
struct Variables {
  std::string_view ns;
  std::string_view user;

  [[nodiscard]] std::string expand(std::string_view text, Escaping escaping = Escaping::text) const;
  // Expands the text for a message. If no user was given, as can happen offline, ${user} stays unexpanded.
  [[nodiscard]] std::string show(std::string_view text, Escaping escaping = Escaping::text) const;
};

// The glob that matches every expansion of the text.
std::string variables_as_glob(std::string_view text);

inline bool has_variable(std::string_view text) { return text.find("${") != std::string_view::npos; }

}  // namespace queuegate
