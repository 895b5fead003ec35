#pragma once

#include <atomic>
#include <compare>
#include <concepts>
#include <string>
#include <string_view>
#include <utility>

namespace queuegate {

// An interned string, for a text that many workloads repeat, such as a resource, a namespace or a user.
// A Name is one pointer, copying it does not allocate, and most Names are compared by address.
class Name {
 public:
  Name() = default;
  // NOLINTBEGIN(google-explicit-constructor): a Name stands in for a string.
  Name(std::string_view text);
  Name(const std::string& text) : Name(std::string_view(text)) {}
  Name(const char* text) : Name(std::string_view(text)) {}
  operator const std::string&() const { return str(); }
  operator std::string_view() const { return str(); }
  // NOLINTEND(google-explicit-constructor)
  Name(const Name& other) : text_(other.text_) {
    if (text_->is_counted) {
      ++text_->owners;
    }
  }
  Name(Name&& other) noexcept : text_(std::exchange(other.text_, &no_text)) {}
  Name& operator=(Name other) noexcept {
    std::swap(text_, other.text_);
    return *this;
  }
  ~Name() {
    if (text_->is_counted) {
      release();
    }
  }

  [[nodiscard]] const std::string& str() const { return text_->letters; }
  [[nodiscard]] bool empty() const { return text_ == &no_text; }

  bool operator==(const Name& other) const {
    return text_ == other.text_ || (text_->is_counted && str() == other.str());
  }
  template <std::convertible_to<std::string_view> Other>
  bool operator==(const Other& text) const {
    return std::string_view(str()) == std::string_view(text);
  }
  template <std::convertible_to<std::string_view> Other>
  std::strong_ordering operator<=>(const Other& text) const {
    return std::string_view(str()) <=> std::string_view(text);
  }

 private:
  struct Text {
    std::string letters;
    // The text did not fit into the table of interned strings, whose own texts are never freed.
    bool is_counted = false;
    mutable std::atomic<std::size_t> owners = 1;
  };

  static const Text* interned(std::string_view text);
  void release();

  static const Text no_text;

  const Text* text_ = &no_text;
};

// Lets fmt format a Name.
inline std::string_view format_as(const Name& name) { return name; }

}  // namespace queuegate
