#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace queuegate {

using Strings = std::vector<std::string>;
using Labels = std::map<std::string, std::string, std::less<>>;

// * is any run of characters, / and : included; ? is one.
bool glob_matches(std::string_view pattern, std::string_view text);
bool any_glob_matches(const Strings& patterns, std::string_view text);
bool is_glob(std::string_view pattern);

// The candidate that the text is probably a slip for; empty if none is close.
std::string closest(std::string_view text, const Strings& candidates);

bool contains(const Strings& texts, std::string_view text);
void add_once(Strings& texts, std::string_view text);
// Empty parts are left out.
Strings split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
// "a, b or c"; a long list ends in a count of the rest.
std::string listing(const Strings& parts, std::string_view last_word);
std::string_view trim(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

// Control characters are escaped, so that a user's text cannot start a line or steer a terminal.
std::string printable(std::string_view text);

bool is_label_value(std::string_view text);
bool is_label_key(std::string_view text);
bool is_dns_subdomain(std::string_view text);
// A text that is a label value stays as it is. Any other gets a readable stem and a hash of the whole.
std::string label_safe(std::string_view text);
// FNV-1a. Stored names depend on it, so it never changes.
std::uint64_t stable_hash(std::string_view text);

}  // namespace queuegate
