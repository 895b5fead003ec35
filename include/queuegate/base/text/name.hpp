#pragma once

#include <compare>
#include <concepts>
#include <memory>
#include <string>
#include <string_view>

namespace queuegate {

// An interned string, for a text that many workloads repeat, such as a resource, a namespace or a user.
// Copying a Name does not allocate, and most Names are compared by address.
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

  [[nodiscard]] const std::string& str() const { return text_ ? *text_ : no_text; }
  [[nodiscard]] bool empty() const { return !text_; }

  bool operator==(const Name& other) const {
    return text_ == other.text_ || (text_.use_count() > 0 && str() == other.str());
  }
  template <std::convertible_to<std::string_view> Text>
  bool operator==(const Text& text) const {
    return std::string_view(str()) == std::string_view(text);
  }
  template <std::convertible_to<std::string_view> Text>
  std::strong_ordering operator<=>(const Text& text) const {
    return std::string_view(str()) <=> std::string_view(text);
  }

 private:
  static const std::string no_text;

  // The pointer is null for the empty text. A text in the table of interned strings is never freed, so its
  // use_count() is 0. A text that did not fit into the table is reference-counted.
  std::shared_ptr<const std::string> text_;
};

// Lets fmt format a Name.
inline std::string_view format_as(const Name& name) { return name; }

}  // namespace queuegate
