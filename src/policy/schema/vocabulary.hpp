#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "queuegate/policy/model/fields.hpp"

namespace queuegate {

// The type of a field's value. A word is a name that has no order, such as a kind or an image.
enum class Holds : std::uint8_t { duration, count, quantity, word, label, text, json };
enum class KeyedBy : std::uint8_t { nothing, resource, label, pointer };

inline bool is_numeric(Holds holds) {
  return holds == Holds::duration || holds == Holds::count || holds == Holds::quantity;
}

struct FieldEntry {
  Field field;
  std::string_view name;
  Holds holds;
  KeyedBy key;
  bool editable;
  std::string_view description;
};

// One entry for each Field, in the enum's order.
std::span<const FieldEntry> field_entries();

}  // namespace queuegate
