#include "schema/cursor.hpp"

#include <fmt/format.h>

#include "queuegate/base/json/pointer.hpp"

namespace queuegate {

Cursor Cursor::child(std::string_view key, JsonView node) const {
  Cursor inner(*document_, *problems_);
  inner.node_ = node;
  inner.pointer_ = child_pointer(pointer_, key);
  return inner;
}

std::vector<Cursor> Cursor::items() const {
  std::vector<Cursor> cursors;
  for (const JsonView item : node_.items()) {
    cursors.push_back(child(std::to_string(cursors.size()), item));
  }
  return cursors;
}

std::vector<std::pair<std::string_view, Cursor>> Cursor::members() const {
  std::vector<std::pair<std::string_view, Cursor>> cursors;
  for (const auto& [key, member] : node_.members()) {
    cursors.emplace_back(key, child(key, member));
  }
  return cursors;
}

Strings Cursor::texts() const {
  Strings texts;
  for (const JsonView item : node_.items()) {
    texts.push_back(item.scalar());
  }
  return texts;
}

Resources Cursor::amounts() const {
  Resources amounts;
  for (const auto& [resource, amount] : node_.members()) {
    amounts.set(resource, Quantity::parse(amount.scalar()).value_or(Quantity()));
  }
  return amounts;
}

std::string Cursor::path() const { return pointer_.empty() ? "the document" : dotted(pointer_); }

void Cursor::complain(std::string message, std::string fix, Severity severity) const {
  problems_->push_back({position(), std::move(message), std::move(fix), severity});
}

std::string suggest_among(std::string_view text, const Strings& choices, std::string_view otherwise) {
  if (const std::string guess = closest(text, choices); !guess.empty()) {
    return fmt::format("did you mean {}?", guess);
  }
  return choices.empty() ? std::string(otherwise) : "use " + listing(choices, "or");
}

}  // namespace queuegate
