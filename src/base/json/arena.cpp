#include "queuegate/base/json/arena.hpp"

#include <algorithm>
#include <new>

namespace queuegate {

void Arena::grow(std::size_t size) {
  newest_ = new (::operator new(sizeof(Block) + size)) Block{.older = newest_, .size = size, .used = 0};
  if (oldest_ == nullptr) {
    oldest_ = newest_;
  }
}

void Arena::grow_for(std::size_t piece) {
  constexpr std::size_t smallest = 256;
  constexpr std::size_t largest = std::size_t{32} * 1024;
  grow(std::max(piece, std::clamp(newest_ == nullptr ? 0 : newest_->size * 2, smallest, largest)));
}

void Arena::absorb(Arena other) {
  if (newest_ == nullptr) {
    swap(other);
  } else if (other.newest_ != nullptr) {
    oldest_->older = std::exchange(other.newest_, nullptr);
    oldest_ = other.oldest_;
  }
}

void Arena::release() {
  while (newest_ != nullptr) {
    ::operator delete(std::exchange(newest_, newest_->older));
  }
}

}  // namespace queuegate
