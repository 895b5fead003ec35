#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "queuegate/base/units/money.hpp"

namespace queuegate {

// The sum of rate x min(length, cap) over many runs. Each cursor remembers the runs below its last cap,
// and caps move with the clock, so a query passes only the few runs that lie between the two.
class CappedSum {
 public:
  // A negative rate takes a run out again.
  void add(std::int64_t length, Int128 rate) {
    total_rate_ += rate;
    if ((rates_[length] += rate) == 0) {
      rates_.erase(length);
    }
    for (Cursor& cursor : cursors_) {
      if (length < cursor.cap) {
        cursor.take(length, rate);
      }
    }
  }

  Money up_to(std::int64_t cap, std::size_t cursor_index) {
    cursors_.resize(std::max(cursors_.size(), cursor_index + 1));
    Cursor& cursor = cursors_[cursor_index];
    const int sign = cap > cursor.cap ? 1 : -1;
    const auto end = rates_.lower_bound(std::max(cap, cursor.cap));
    for (auto run = rates_.lower_bound(std::min(cap, cursor.cap)); run != end; ++run) {
      cursor.take(run->first, sign * run->second);
    }
    cursor.cap = cap;
    return Money::from_ticks(cursor.cost_below + ((total_rate_ - cursor.rate_below) * cap));
  }

 private:
  struct Cursor {
    std::int64_t cap = 0;
    Int128 rate_below = 0;
    Int128 cost_below = 0;

    void take(std::int64_t length, Int128 rate) {
      rate_below += rate;
      cost_below += rate * length;
    }
  };

  // The sum of the rates of the runs of each length. No length is negative.
  std::map<std::int64_t, Int128> rates_;
  Int128 total_rate_ = 0;
  std::vector<Cursor> cursors_;
};

}  // namespace queuegate
