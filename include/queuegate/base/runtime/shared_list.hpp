#pragma once

#include <atomic>
#include <initializer_list>
#include <utility>
#include <vector>

namespace queuegate {

// A list whose copies share their items until one of them is edited. It is read like a const std::vector.
template <typename Item>
class SharedList {
 public:
  using Items = std::vector<Item>;

  SharedList() = default;
  // NOLINTBEGIN(google-explicit-constructor): a SharedList stands in for a vector.
  SharedList(Items items) : shared_(new Shared{.items = std::move(items)}) {}
  SharedList(std::initializer_list<Item> items) : SharedList(Items(items)) {}
  operator const Items&() const { return items(); }
  // NOLINTEND(google-explicit-constructor)
  SharedList(const SharedList& other) : shared_(other.shared_) {
    if (shared_ != nullptr) {
      ++shared_->owners;
    }
  }
  SharedList(SharedList&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
  SharedList& operator=(SharedList other) noexcept {
    std::swap(shared_, other.shared_);
    return *this;
  }
  ~SharedList() {
    if (shared_ != nullptr && --shared_->owners == 0) {
      delete shared_;
    }
  }

  // Gives items that no copy shares. They must not be changed once the list has been copied again.
  Items& edit() {
    if (shared_ == nullptr || shared_->owners > 1) {
      *this = SharedList(items());
    }
    return shared_->items;
  }

  [[nodiscard]] const Items& items() const { return shared_ == nullptr ? no_items : shared_->items; }
  [[nodiscard]] const Item* begin() const { return items().data(); }
  [[nodiscard]] const Item* end() const { return begin() + size(); }
  [[nodiscard]] std::size_t size() const { return items().size(); }
  [[nodiscard]] bool empty() const { return items().empty(); }
  [[nodiscard]] const Item& front() const { return items().front(); }
  const Item& operator[](std::size_t index) const { return items()[index]; }

  bool operator==(const SharedList& other) const {
    return shared_ == other.shared_ || items() == other.items();
  }

 private:
  // std::shared_ptr would not do, because its use_count() does not wait for the reads of an earlier owner.
  struct Shared {
    std::atomic<std::size_t> owners = 1;
    Items items;
  };

  static inline const Items no_items;

  Shared* shared_ = nullptr;
};

}  // namespace queuegate
