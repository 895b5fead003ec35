#include <algorithm>
#include <cmath>

#include "queuegate/base/json/cells.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/base/json/pointer.hpp"

namespace queuegate {
namespace {

// A long double holds every double and every 64-bit integer exactly.
std::optional<long double> number_in(JsonView node) {
  if (const auto* whole = node.as<std::int64_t>()) {
    return static_cast<long double>(*whole);
  }
  if (const auto* large = node.as<std::uint64_t>()) {
    return static_cast<long double>(*large);
  }
  const auto* real = node.as<double>();
  return real == nullptr ? std::nullopt : std::optional<long double>(*real);
}

}  // namespace

bool JsonView::is_number() const { return number_in(*this).has_value(); }

std::string_view JsonView::type_name() const {
  if (is_object()) {
    return "a map";
  }
  if (is_array()) {
    return "a list";
  }
  if (is_string()) {
    return "a string";
  }
  if (is_number()) {
    return "a number";
  }
  return is_bool() ? "a boolean" : "nothing";
}

JsonView JsonView::operator[](std::string_view key) const {
  std::span<const Member> candidates = members();
  // In a small map a scan is quicker, since most keys differ in length.
  if (candidates.size() > 24) {
    candidates = std::ranges::equal_range(candidates, key, {}, &Member::key);
  }
  for (const Member& member : candidates) {
    // The last letter is compared first, because keys such as annotations often share their start.
    if (member.key.size() == key.size() && (key.empty() || member.key.back() == key.back()) &&
        member.key == key) {
      return member.value;
    }
  }
  return {};
}

JsonView JsonView::item(std::size_t index) const {
  return index < items().size() ? items()[index] : JsonView();
}

JsonView JsonView::at(std::string_view pointer) const {
  JsonView node = *this;
  for (PointerReader reader(pointer); !reader.at_end() && node.is_written();) {
    const std::string_view token = reader.next();
    const auto index = node.is_array() ? json::index_of(token) : std::nullopt;
    node = index ? node.item(*index) : node[token];
  }
  return node;
}

std::optional<std::int64_t> JsonView::integer() const {
  if (const auto* real = as<double>();
      real != nullptr && std::trunc(*real) == *real && std::abs(*real) < 9e18) {
    return static_cast<std::int64_t>(*real);
  }
  const auto* whole = as<std::int64_t>();
  return whole == nullptr ? std::nullopt : std::optional(*whole);
}

std::string JsonView::scalar() const {
  if (const auto whole = integer()) {
    return std::to_string(*whole);
  }
  return is_string() || !exists() ? str() : dump();
}

std::size_t JsonView::size() const { return items().size() + members().size(); }

bool JsonView::operator==(const JsonView& other) const {
  if (!exists() || !other.exists()) {
    return exists() == other.exists();
  }
  if (is_string()) {
    return other.is_string() && text() == other.text();
  }
  if (is_object()) {
    return other.is_object() && std::ranges::equal(members(), other.members());
  }
  if (is_array()) {
    return other.is_array() && std::ranges::equal(items(), other.items());
  }
  return is_bool() ? other.is_bool() && is_true() == other.is_true() : number_in(*this) == number_in(other);
}

}  // namespace queuegate
