#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/name.hpp"
#include "queuegate/base/quantity.hpp"

namespace queuegate {

// Limits count these two beside the real resources.
inline constexpr std::string_view jobs_resource = "jobs";
inline constexpr std::string_view pods_resource = "pods";

// Amounts by resource name, sorted. An explicit 0 is kept, because it differs from "not named".
class Resources {
 public:
  struct Entry {
    Name name;
    Quantity amount;
    bool operator==(const Entry&) const = default;
  };

  Resources() = default;
  Resources(std::initializer_list<Entry> entries);

  // These two take a Name or any other text.
  [[nodiscard]] bool has(const auto& name) const { return find(name) != nullptr; }
  // 0 if absent.
  [[nodiscard]] Quantity get(const auto& name) const {
    const Entry* found = find(name);
    return found == nullptr ? Quantity() : found->amount;
  }
  void set(const Name& name, Quantity amount) { slot(name) = amount; }
  void erase(std::string_view name);

  Resources& operator+=(const Resources& other);
  Resources& operator-=(const Resources& other);
  // The larger of the two, resource by resource.
  void raise_to(const Resources& other);
  // Takes the other's amount for each resource that is absent here.
  void fill_from(const Resources& other);
  [[nodiscard]] Resources times(std::int64_t count) const;

  [[nodiscard]] bool all_zero() const;
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  // "cpu 2, memory 1Gi".
  [[nodiscard]] std::string str() const;

  bool operator==(const Resources&) const = default;

 private:
  [[nodiscard]] const Entry* find(const auto& name) const {
    // In the usual few entries a scan is quicker.
    if (entries_.size() > 8) {
      const auto place = place_of(name);
      return place != entries_.end() && place->name == name ? &*place : nullptr;
    }
    for (const Entry& entry : entries_) {
      if (entry.name == name) {
        return &entry;
      }
    }
    return nullptr;
  }
  [[nodiscard]] std::vector<Entry>::const_iterator place_of(std::string_view name) const;
  Quantity& slot(const Name& name);

  std::vector<Entry> entries_;
};

}  // namespace queuegate
