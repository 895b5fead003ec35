#include "queuegate/base/text/name.hpp"

#include <array>
#include <memory>

namespace queuegate {
namespace {

// Users choose these texts, so the table is bounded. Entries are never removed. A text that once found no
// slot therefore never finds a slot, and never equals a text in the table.
constexpr std::size_t table_slots = 4096;
constexpr std::size_t slots_tried = 8;
constexpr std::size_t longest_kept = 128;

}  // namespace

constinit const Name::Text Name::no_text;

const Name::Text* Name::interned(std::string_view text) {
  static std::array<std::atomic<const Text*>, table_slots> table;
  const std::size_t hash = std::hash<std::string_view>()(text);
  for (std::size_t step = 0; step < slots_tried && text.size() <= longest_kept; ++step) {
    auto& slot = table.at((hash + step) % table_slots);
    const Text* kept = slot.load();
    if (kept == nullptr) {
      std::unique_ptr<const Text> made(new Text{.letters = std::string(text)});
      if (slot.compare_exchange_strong(kept, made.get())) {
        return made.release();
      }
    }
    if (kept->letters == text) {
      return kept;
    }
  }
  return nullptr;
}

Name::Name(std::string_view text) {
  if (!text.empty()) {
    const Text* kept = interned(text);
    text_ = kept == nullptr ? new Text{.letters = std::string(text), .is_counted = true} : kept;
  }
}

void Name::release() {
  if (--text_->owners == 0) {
    delete text_;
  }
}

}  // namespace queuegate
