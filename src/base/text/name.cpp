#include "queuegate/base/text/name.hpp"

#include <array>
#include <atomic>

namespace queuegate {
namespace {

// Users choose these texts, so the table is bounded. Entries are never removed. A text that once found no
// slot therefore never finds a slot, and never equals a text in the table.
constexpr std::size_t table_slots = 4096;
constexpr std::size_t slots_tried = 8;
constexpr std::size_t longest_kept = 128;

const std::string* interned(std::string_view text) {
  static std::array<std::atomic<const std::string*>, table_slots> table;
  const std::size_t hash = std::hash<std::string_view>()(text);
  for (std::size_t step = 0; step < slots_tried && text.size() <= longest_kept; ++step) {
    auto& slot = table.at((hash + step) % table_slots);
    const std::string* kept = slot.load();
    if (kept == nullptr) {
      auto made = std::make_unique<const std::string>(text);
      if (slot.compare_exchange_strong(kept, made.get())) {
        return made.release();
      }
    }
    if (*kept == text) {
      return kept;
    }
  }
  return nullptr;
}

}  // namespace

constinit const std::string Name::no_text;

Name::Name(std::string_view text) {
  if (text.empty()) {
    return;
  }
  const std::string* kept = interned(text);
  text_ = kept == nullptr ? std::make_shared<const std::string>(text)
                          : std::shared_ptr<const std::string>(std::shared_ptr<void>(), kept);
}

}  // namespace queuegate
