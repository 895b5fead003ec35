#include "queuegate/base/resources.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// In the usual few entries a scan is quicker, since most names differ in length.
template <typename Entries>
auto find_entry(Entries& entries, std::string_view name) {
  if (entries.size() <= 8) {
    return std::ranges::find(entries, name, &Resources::Entry::name);
  }
  const auto place = std::ranges::lower_bound(entries, name, std::less<>{}, &Resources::Entry::name);
  return place != entries.end() && place->name == name ? place : entries.end();
}

}  // namespace

Resources::Resources(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    set(entry.name, entry.amount);
  }
}

Quantity& Resources::slot(std::string_view name) {
  if (const auto found = find_entry(entries_, name); found != entries_.end()) {
    return found->amount;
  }
  // CPU, memory and a GPU, in one allocation.
  entries_.reserve(3);
  const auto place = std::ranges::lower_bound(entries_, name, std::less<>{}, &Entry::name);
  return entries_.insert(place, {.name = std::string(name)})->amount;
}

bool Resources::has(std::string_view name) const { return find_entry(entries_, name) != entries_.end(); }

Quantity Resources::get(std::string_view name) const {
  const auto found = find_entry(entries_, name);
  return found == entries_.end() ? Quantity() : found->amount;
}

void Resources::set(std::string_view name, Quantity amount) { slot(name) = amount; }

void Resources::erase(std::string_view name) {
  std::erase_if(entries_, [name](const Entry& entry) { return entry.name == name; });
}

Resources& Resources::operator+=(const Resources& other) {
  if (entries_.empty()) {
    return *this = other;
  }
  for (const auto& [name, amount] : other) {
    Quantity& sum = slot(name);
    sum = sum + amount;
  }
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  for (const auto& [name, amount] : other) {
    Quantity& rest = slot(name);
    rest = rest - amount;
  }
  return *this;
}

void Resources::raise_to(const Resources& other) {
  for (const auto& [name, amount] : other) {
    Quantity& larger = slot(name);
    larger = std::max(larger, amount);
  }
}

void Resources::fill_from(const Resources& other) {
  for (const auto& [name, amount] : other) {
    if (!has(name)) {
      set(name, amount);
    }
  }
}

Resources Resources::times(std::int64_t count) const {
  Resources product = *this;
  for (Entry& entry : product.entries_) {
    entry.amount = entry.amount.times(count);
  }
  return product;
}

bool Resources::all_zero() const { return std::ranges::all_of(entries_, &Quantity::is_zero, &Entry::amount); }

std::string Resources::str() const {
  std::string text;
  text.reserve(16 * entries_.size());
  for (const auto& [name, amount] : entries_) {
    text.append(text.empty() ? "" : ", ").append(name).append(" ").append(amount.str(name));
  }
  return text;
}

}  // namespace queuegate
