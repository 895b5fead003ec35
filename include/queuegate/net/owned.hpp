#pragma once

#include <memory>

namespace queuegate::net {

template <auto release>
struct ReleasedBy {
  void operator()(auto* object) const { release(object); }
};

// An object of a C library, with the function that frees it.
template <typename Object, auto release>
using Owned = std::unique_ptr<Object, ReleasedBy<release>>;

}  // namespace queuegate::net
