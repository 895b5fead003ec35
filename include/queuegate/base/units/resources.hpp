#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "queuegate/base/text/name.hpp"
#include "queuegate/base/units/quantity.hpp"

namespace queuegate {

// Limits count jobs and pods as if they were resources.
inline constexpr std::string_view jobs_resource = "jobs";
inline constexpr std::string_view pods_resource = "pods";

// Amounts, sorted by resource name. An explicit 0 is stored, because 0 differs from an absent resource.
//
// Copies share their entries until one of them is changed, because most are only passed on, or are kept for
// many equal workloads. A change therefore ends the validity of begin() and end().
class Resources {
 public:
  struct Entry {
    Name name;
    Quantity amount;
    bool operator==(const Entry&) const = default;
  };

  Resources() = default;
  Resources(std::initializer_list<Entry> entries);
  Resources(const Resources& other) : block_(other.block_) {
    if (block_ != nullptr) {
      ++block_->owners;
    }
  }
  Resources(Resources&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Resources& operator=(Resources other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Resources() {
    if (block_ != nullptr) {
      release();
    }
  }

  // has() and get() take a Name or any other text.
  [[nodiscard]] bool has(const auto& name) const { return find(name) != nullptr; }
  // An absent resource gives 0.
  [[nodiscard]] Quantity get(const auto& name) const {
    const Entry* found = find(name);
    return found == nullptr ? Quantity() : found->amount;
  }
  void set(Name name, Quantity amount);
  void erase(std::string_view name);

  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);
  // Takes the other's amount for each resource of which the other has more.
  void raise_to(const Resources& other);
  // Takes the other's amount for each resource that is absent here.
  void fill_from(const Resources& other);
  // Takes the other's amount for each resource that the other names.
  void override_with(const Resources& other);
  [[nodiscard]] Resources times(std::int64_t count) const;

  [[nodiscard]] bool all_zero() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t size() const { return block_ == nullptr ? 0 : block_->size; }
  [[nodiscard]] const Entry* begin() const { return block_ == nullptr ? nullptr : block_->entries(); }
  [[nodiscard]] const Entry* end() const { return begin() + size(); }

  // "cpu 2, memory 1Gi".
  [[nodiscard]] std::string str() const;

  bool operator==(const Resources& other) const;

 private:
  // The entries follow this header in memory.
  struct alignas(Entry) Block {
    std::atomic<std::uint32_t> owners = 1;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;

    Entry* entries() { return reinterpret_cast<Entry*>(this + 1); }
  };

  // A scan of this many entries is quicker than a binary search.
  static constexpr std::size_t most_scanned = 8;

  [[nodiscard]] const Entry* find(const auto& name) const {
    if (size() > most_scanned) {
      const Entry* place = place_of(name);
      return place != end() && place->name == name ? place : nullptr;
    }
    for (const Entry& entry : *this) {
      if (entry.name == name) {
        return &entry;
      }
    }
    return nullptr;
  }
  [[nodiscard]] const Entry* place_of(std::string_view name) const;
  // Gives entries that no copy shares, with room for `more` entries after them.
  std::span<Entry> own_entries(std::size_t more = 0);
  void release();
  // Sets each resource that `other` names to choose(this amount or nullopt, the other's amount).
  template <typename Choose>
  void combine(const Resources& other, Choose choose);

  Block* block_ = nullptr;
};

}  // namespace queuegate
