#include "queuegate/base/units/resources.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

namespace queuegate {

Resources::Resources(std::initializer_list<Entry> entries) {
  for (const Entry& entry : entries) {
    set(entry.name, entry.amount);
  }
}

const Resources::Entry* Resources::place_of(std::string_view name) const {
  return std::ranges::partition_point(*this, [name](const Entry& entry) { return entry.name < name; });
}

std::span<Resources::Entry> Resources::own_entries(std::size_t more) {
  // This is room for CPU, memory, a GPU and pods.
  constexpr std::size_t least_capacity = 4;
  if (block_ == nullptr || block_->owners > 1 || block_->capacity < size() + more) {
    const std::size_t capacity = std::max({least_capacity, size() + more, more > 0 ? 2 * size() : 0});
    Resources own;
    own.block_ = new (::operator new(sizeof(Block) + (capacity * sizeof(Entry))))
        Block{.size = static_cast<std::uint32_t>(size()), .capacity = static_cast<std::uint32_t>(capacity)};
    std::uninitialized_copy_n(begin(), size(), own.block_->entries());
    *this = std::move(own);
  }
  return {block_->entries(), block_->size};
}

void Resources::release() {
  // A sole owner needs no atomic write.
  if (block_->owners == 1 || block_->owners.fetch_sub(1) == 1) {
    std::destroy_n(block_->entries(), block_->size);
    ::operator delete(block_);
  }
}

void Resources::set(Name name, Quantity amount) {
  if (const Entry* found = find(name); found == nullptr) {
    const std::ptrdiff_t place =
        empty() || end()[-1].name < name ? end() - begin() : place_of(name) - begin();
    Entry* entries = own_entries(1).data();
    Entry* added = std::construct_at(entries + block_->size++, Entry{std::move(name), amount});
    std::rotate(entries + place, added, added + 1);
  } else if (const std::ptrdiff_t place = found - begin(); found->amount != amount) {
    own_entries()[place].amount = amount;
  }
}

void Resources::erase(std::string_view name) {
  if (const Entry* found = find(name)) {
    const std::ptrdiff_t place = found - begin();
    const std::span entries = own_entries();
    std::shift_left(entries.begin() + place, entries.end(), 1);
    std::destroy_at(&entries[--block_->size]);
  }
}

bool Resources::operator==(const Resources& other) const {
  return block_ == other.block_ || std::ranges::equal(*this, other);
}

template <typename Choose>
void Resources::combine(const Resources& other, Choose choose) {
  const auto is_taken_whole = [&](const Entry& entry) {
    return choose(std::nullopt, entry.amount) == entry.amount;
  };
  if (empty() && std::ranges::all_of(other, is_taken_whole)) {
    *this = other;
    return;
  }
  // Many new entries are merged in together, because each single insertion would move all later entries.
  std::vector<Entry> added;
  // `other` may be this very object, so its entries are found anew after each change.
  for (std::size_t index = 0; index < other.size(); ++index) {
    const auto& [name, amount] = other.begin()[index];
    if (const Entry* here = find(name)) {
      const std::ptrdiff_t place = here - begin();
      if (const Quantity chosen = choose(here->amount, amount); chosen != here->amount) {
        own_entries()[place].amount = chosen;
      }
    } else if (size() < most_scanned) {
      set(name, choose(std::nullopt, amount));
    } else {
      added.push_back({name, choose(std::nullopt, amount)});
    }
  }
  if (!added.empty()) {
    const std::span entries = own_entries(added.size());
    Entry* first_added = entries.data() + entries.size();
    Entry* last = std::uninitialized_move_n(added.begin(), added.size(), first_added).second;
    block_->size += static_cast<std::uint32_t>(added.size());
    std::ranges::inplace_merge(entries.data(), first_added, last, {}, &Entry::name);
  }
}

Resources& Resources::operator+=(const Resources& other) {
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
  for (std::size_t index = 0; index < size(); ++index) {
    if (const Quantity amount = begin()[index].amount.times(count); amount != begin()[index].amount) {
      product.own_entries()[index].amount = amount;
    }
  }
  return product;
}

bool Resources::all_zero() const { return std::ranges::all_of(*this, &Quantity::is_zero, &Entry::amount); }

std::string Resources::str() const {
  std::string text;
  text.reserve(16 * size());
  for (const auto& [name, amount] : *this) {
    text.append(text.empty() ? "" : ", ").append(name.str()).append(" ").append(amount.str(name));
  }
  return text;
}

}  // namespace queuegate
