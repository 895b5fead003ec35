#include "queuegate/base/units/resources.hpp"

#include <algorithm>
#include <optional>

namespace queuegate {

Resources::Resources(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    set(entry.name, entry.amount);
  }
}

const Resources::Entry* Resources::place_of(std::string_view name) const {
  return std::ranges::partition_point(*this, [name](const Entry& entry) { return entry.name < name; });
}

std::span<Resources::Entry> Resources::entries() {
  return many_.empty() ? std::span(few_.data(), few_used_) : std::span(many_);
}

Quantity& Resources::slot(const Name& name) {
  if (const Entry* found = find(name)) {
    return entries()[found - begin()].amount;
  }
  const std::ptrdiff_t place = place_of(name) - begin();
  if (few_used_ == few_.size()) {
    many_.assign(few_.begin(), few_.end());
    few_used_ = 0;
  }
  if (!many_.empty()) {
    return many_.insert(many_.begin() + place, {.name = name})->amount;
  }
  std::shift_right(few_.begin() + place, few_.begin() + ++few_used_, 1);
  return (few_.at(place) = {.name = name}).amount;
}

void Resources::erase(std::string_view name) {
  const Entry* found = find(name);
  if (found != nullptr && many_.empty()) {
    std::shift_left(few_.begin() + (found - begin()), few_.begin() + few_used_, 1);
    --few_used_;
  } else if (found != nullptr) {
    many_.erase(many_.begin() + (found - begin()));
  }
}

bool Resources::operator==(const Resources& other) const { return std::ranges::equal(*this, other); }

template <typename Choose>
void Resources::combine(const Resources& other, Choose choose) {
  // The new entries are merged in together, because each single insertion would move all later entries.
  std::vector<Entry> added;
  for (const auto& [name, amount] : other) {
    if (const Entry* here = find(name)) {
      entries()[here - begin()].amount = choose(here->amount, amount);
    } else if (many_.empty()) {
      set(name, choose(std::nullopt, amount));
    } else {
      added.push_back({name, choose(std::nullopt, amount)});
    }
  }
  if (!added.empty()) {
    const auto first_added = many_.insert(many_.end(), added.begin(), added.end());
    std::ranges::inplace_merge(many_, first_added, {}, &Entry::name);
  }
}

Resources& Resources::operator+=(const Resources& other) {
  if (empty()) {
    return *this = other;
  }
  combine(other,
          [](std::optional<Quantity> here, Quantity there) { return here.value_or(Quantity()) + there; });
  return *this;
}

Resources& Resources::operator-=(const Resources& other) {
  combine(other,
          [](std::optional<Quantity> here, Quantity there) { return here.value_or(Quantity()) - there; });
  return *this;
}

void Resources::raise_to(const Resources& other) {
  combine(other, [](std::optional<Quantity> here, Quantity there) {
    return std::max(here.value_or(Quantity()), there);
  });
}

void Resources::fill_from(const Resources& other) {
  combine(other, [](std::optional<Quantity> here, Quantity there) { return here.value_or(there); });
}

void Resources::override_with(const Resources& other) {
  combine(other, [](std::optional<Quantity> /*here*/, Quantity there) { return there; });
}

Resources Resources::times(std::int64_t count) const {
  Resources product = *this;
  for (Entry& entry : product.entries()) {
    entry.amount = entry.amount.times(count);
  }
  return product;
}

bool Resources::all_zero() const { return std::ranges::all_of(*this, &Quantity::is_zero, &Entry::amount); }

std::string Resources::str() const {
  std::string text;
  text.reserve(16 * (end() - begin()));
  for (const auto& [name, amount] : *this) {
    text.append(text.empty() ? "" : ", ").append(name.str()).append(" ").append(amount.str(name));
  }
  return text;
}

}  // namespace queuegate
