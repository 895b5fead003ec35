#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "queuegate/policy/model/fields.hpp"

namespace queuegate {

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

// In the order of Field.
std::span<const FieldEntry> field_entries();

}  // namespace queuegate
