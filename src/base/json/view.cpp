#include <algorithm>
#include <cmath>
#include <cstring>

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

template <typename Word>
bool has_same_word(std::string_view one, std::string_view other, std::size_t at) {
  return std::memcmp(one.data() + at, other.data() + at, sizeof(Word)) == 0;
}

// For texts of equal length. Keys are short, and a call of memcmp() takes longer than comparing their words.
bool has_same_letters(std::string_view one, std::string_view other) {
  const std::size_t size = one.size();
  if (size < 4) {
    return size == 0 ||
           (one.front() == other.front() && one[size / 2] == other[size / 2] && one.back() == other.back());
  }
  if (size < 8) {
    return has_same_word<std::uint32_t>(one, other, 0) && has_same_word<std::uint32_t>(one, other, size - 4);
  }
  // The end is compared first, because keys such as annotations often share their start.
  bool same = has_same_word<std::uint64_t>(one, other, size - 8);
  for (std::size_t at = 0; same && at + 8 < size; at += 8) {
    same = has_same_word<std::uint64_t>(one, other, at);
  }
  return same;
}

// This is kept out of operator[], which then needs to save no registers.
[[gnu::noinline]] JsonView search(std::span<const Member> members, std::string_view key) {
  const auto found = std::ranges::lower_bound(members, key, {}, &Member::key);
  return found != members.end() && found->key == key ? found->value : JsonView();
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
  const std::span<const Member> all = members();
  // In a small map a scan is quicker, since most keys differ in length.
  if (all.size() > 24) {
    return search(all, key);
  }
  for (const Member& member : all) {
    if (member.key.size() == key.size() && has_same_letters(member.key, key)) {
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
  // An overlay has the very elements of its base until it is edited.
  if (is_object()) {
    return other.is_object() && size() == other.size() &&
           (members().data() == other.members().data() || std::ranges::equal(members(), other.members()));
  }
  if (is_array()) {
    return other.is_array() && size() == other.size() &&
           (items().data() == other.items().data() || std::ranges::equal(items(), other.items()));
  }
  return is_bool() ? other.is_bool() && is_true() == other.is_true() : number_in(*this) == number_in(other);
}

}  // namespace queuegate
