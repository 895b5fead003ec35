#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

namespace queuegate {

// Memory that is allocated piece by piece and freed all at once. Unlike std::pmr::monotonic_buffer_resource,
// an Arena can be moved and can absorb another Arena. Neither operation moves the pieces.
class Arena {
 public:
  Arena() = default;
  // `expected` is the size of the first block.
  explicit Arena(std::size_t expected) { grow(expected); }
  Arena(Arena&& other) noexcept { swap(other); }
  Arena& operator=(Arena&& other) noexcept {
    Arena(std::move(other)).swap(*this);
    return *this;
  }
  ~Arena() {
    if (newest_ != nullptr) {
      release();
    }
  }

  // The bytes of a block that a piece of this size uses.
  static constexpr std::size_t padded(std::size_t size) { return (size + alignment - 1) & ~(alignment - 1); }

  // The items are not initialised.
  template <typename Item>
  Item* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<Item> && alignof(Item) <= alignment);
    const std::size_t size = padded(count * sizeof(Item));
    if (newest_ == nullptr || newest_->size - newest_->used < size) {
      grow_for(size);
    }
    void* piece = reinterpret_cast<char*>(newest_ + 1) + newest_->used;
    newest_->used += size;
    return static_cast<Item*>(piece);
  }

  std::string_view copy(std::string_view text) {
    char* letters = allocate<char>(text.size());
    return {letters, text.copy(letters, text.size())};
  }

  void absorb(Arena other);

 private:
  static constexpr std::size_t alignment = 8;

  // The header of a block. The block's bytes follow the header in memory.
  struct Block {
    Block* older;
    std::size_t size;
    std::size_t used;
  };

  void swap(Arena& other) noexcept {
    std::swap(newest_, other.newest_);
    std::swap(oldest_, other.oldest_);
  }
  void grow(std::size_t size);
  void grow_for(std::size_t piece);
  void release();

  Block* newest_ = nullptr;
  Block* oldest_ = nullptr;
};

}  // namespace queuegate
