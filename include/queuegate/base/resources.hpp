#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/quantity.hpp"

namespace queuegate {

// Limits count these two beside the real resources.
inline constexpr std::string_view jobs_resource = "jobs";
inline constexpr std::string_view pods_resource = "pods";

// Amounts by resource name, sorted. An explicit 0 is kept, because it differs from "not named".
class Resources {
 public:
  struct Entry {
    std::string name;
    Quantity amount;
    bool operator==(const Entry&) const = default;
  };

  Resources() = default;
  Resources(std::initializer_list<Entry> entries);

  [[nodiscard]] bool has(std::string_view name) const;
  // 0 if absent.
  [[nodiscard]] Quantity get(std::string_view name) const;
  void set(std::string_view name, Quantity amount);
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
  Quantity& slot(std::string_view name);
  std::vector<Entry> entries_;
};

}  // namespace queuegate
