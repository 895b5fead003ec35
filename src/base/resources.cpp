#include "queuegate/base/resources.hpp"

#include <algorithm>

namespace queuegate {

Resources::Resources(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    set(entry.name, entry.amount);
  }
}

std::vector<Resources::Entry>::const_iterator Resources::place_of(std::string_view name) const {
  return std::ranges::partition_point(entries_, [name](const Entry& entry) { return entry.name < name; });
}

Quantity& Resources::slot(const Name& name) {
  if (const Entry* found = find(name)) {
    return entries_[found - entries_.data()].amount;
  }
  // CPU, memory and a GPU, in one allocation.
  entries_.reserve(3);
  return entries_.insert(place_of(name), {.name = name})->amount;
}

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
    text.append(text.empty() ? "" : ", ").append(name.str()).append(" ").append(amount.str(name));
  }
  return text;
}

}  // namespace queuegate
