#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace queuegate {

using Int128 = __int128_t;

// A Kubernetes quantity in thousandths, rounded up as the API server rounds a resource list.
// Parsing and multiplying are capped at 10^27 units, so no realistic sum of quantities can overflow.
class Quantity {
 public:
  constexpr Quantity() = default;
  static constexpr Quantity from_milli(Int128 milli) { return Quantity(milli); }
  static constexpr Quantity whole(std::int64_t units) { return Quantity(Int128{units} * 1000); }
  static std::optional<Quantity> parse(std::string_view text);

  [[nodiscard]] constexpr Int128 milli() const { return milli_; }
  [[nodiscard]] constexpr bool is_zero() const { return milli_ == 0; }
  [[nodiscard]] constexpr bool is_whole() const { return milli_ % 1000 == 0; }
  [[nodiscard]] Quantity times(std::int64_t count) const;
  // The result is inexact, so only charts and metrics may use it.
  [[nodiscard]] double approximate() const { return static_cast<double>(milli_) / 1000; }

  // "2" or "500m". A resource counted in bytes gets its shortest exact suffix, "1536Mi" or "16G".
  [[nodiscard]] std::string str(std::string_view resource = {}) const;

  constexpr Quantity operator+(Quantity other) const { return Quantity(milli_ + other.milli_); }
  constexpr Quantity operator-(Quantity other) const { return Quantity(milli_ - other.milli_); }
  constexpr auto operator<=>(const Quantity&) const = default;

 private:
  constexpr explicit Quantity(Int128 milli) : milli_(milli) {}
  Int128 milli_ = 0;
};

bool counted_in_bytes(std::string_view resource);

// The quantity that an invalid text probably means ("4GB" gives "4G"), or "" if there is no guess.
std::string quantity_hint(std::string_view text);

}  // namespace queuegate
