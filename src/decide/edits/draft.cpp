#include "edits/draft.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/units/quantity.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

constexpr std::size_t usual_edits = 8;

// The API server respells quantities.
bool stored_as(JsonView stored, JsonView written, std::string_view path) {
  if (stored == written) {
    return true;
  }
  if (!stored.exists() || !written.exists() || path.find("/resources/") == std::string_view::npos) {
    return false;
  }
  const auto amount = Quantity::parse(stored.scalar());
  return amount && amount == Quantity::parse(written.scalar());
}

std::optional<std::size_t> index_in(JsonView list, JsonView element) {
  const std::span<const JsonView> items = list.items();
  const auto found = std::ranges::find(items, element);
  return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

// Also erases the maps and lists that were made only to hold the value.
void erase_with_parents(Value& object, std::string_view path) {
  while (object.erase(path)) {
    path = parent_pointer(path);
    if (object.at(path).size() > 0 || object.at(parent_pointer(path)).is_array()) {
      break;
    }
  }
}

// A forged stamp must not reach the name, the uid or other metadata that the API server decides.
bool may_be_edited(std::string_view path) {
  const bool in_metadata = path.starts_with("/metadata");
  return is_pointer(path) && path.find('/', 1) != std::string_view::npos &&
         (!in_metadata || path.starts_with("/metadata/labels/") ||
          path.starts_with("/metadata/annotations/"));
}

// An upper bound on the size as JSON: every byte escaped, plus a number, a key and their punctuation.
std::size_t most_bytes(std::string_view text) { return (6 * text.size()) + 32; }

std::size_t most_bytes(JsonView node) {
  std::size_t bytes = most_bytes(node.text());
  for (const JsonView item : node.items()) {
    bytes += most_bytes(item);
  }
  for (const auto& [key, value] : node.members()) {
    bytes += most_bytes(key) + most_bytes(value);
  }
  return bytes;
}

// Bounds the work that a forged stamp can cause: each addition is searched for in its list, and each value
// that is put back is decided on.
class StampAllowance {
 public:
  bool take(std::string_view path, JsonView was) {
    const std::size_t values = values_put_back_ + values_in(was);
    if (values > most_put_back || (path.ends_with("/-") && ++additions_[path] > most_added_to_a_list)) {
      return false;
    }
    values_put_back_ = values;
    return true;
  }

 private:
  static constexpr std::size_t most_put_back = 10'000;
  static constexpr int most_added_to_a_list = 256;

  static std::size_t values_in(JsonView node) {
    std::size_t values = 1;
    std::ranges::for_each(node.items(), [&values](JsonView item) { values += values_in(item); });
    std::ranges::for_each(node.members(),
                          [&values](const Member& member) { values += values_in(member.value); });
    return values;
  }

  std::size_t values_put_back_ = 0;
  std::map<std::string_view, int> additions_;
};

}  // namespace

Edits read_edits(JsonView object) {
  const std::string_view text = annotation_of(object, stamp::edits);
  const std::optional<Value> list =
      text.size() > 2 && text.size() <= largest_stamp ? parse_json(text) : std::nullopt;
  StampAllowance allowance;
  const std::span<const JsonView> items = list ? list->view().items() : std::span<const JsonView>();
  Edits edits;
  edits.reserve(items.size());
  for (const JsonView item : items) {
    const std::string_view path = item["path"].text();
    if (may_be_edited(path) && item["now"].exists() && allowance.take(path, item["was"])) {
      edits.push_back({.path = std::string(path),
                       .was = item["was"],
                       .now = item["now"],
                       .by = item["by"].text() == "flavor" ? Editor::flavor : Editor::policy});
    }
  }
  return edits;
}

Edits flavor_edits(JsonView object) {
  Edits edits = read_edits(object);
  std::erase_if(edits, [](const Edit& edit) { return edit.by != Editor::flavor; });
  return edits;
}

std::string encode_edits(const Edits& edits) {
  std::string list = "[";
  for (const Edit& edit : edits) {
    list.append(&edit == edits.data() ? "{" : ",{")
        .append(edit.by == Editor::flavor ? R"("by":"flavor",)" : "");
    append_json(edit.now, list.append(R"("now":)"));
    append_json_string(edit.path, list.append(R"(,"path":)"));
    if (edit.was.view().exists()) {
      append_json(edit.was, list.append(R"(,"was":)"));
    }
    list += '}';
  }
  list += ']';
  return list;
}

bool Draft::fits_stamp() const {
  // Every decision calls this, and nearly all stamps are so far below the limit that an estimate is enough.
  std::size_t most = 0;
  for (const Edit& edit : edits_) {
    most += most_bytes(edit.path) + most_bytes(edit.was) + most_bytes(edit.now);
  }
  return !is_overfull() && (most <= largest_stamp || encode_edits(edits_).size() <= largest_stamp);
}

bool Draft::set(const std::string& path, Value value, Editor by) {
  const JsonView present = object_.at(path);
  if (is_overfull() || stored_as(present, value, path) ||
      (old_object_.exists() && present == old_object_.at(path))) {
    return false;
  }
  Edit edit{.path = path, .was = present, .now = value, .by = by};
  if (!object_.set(path, std::move(value))) {
    return false;
  }
  edits_.reserve(usual_edits);
  edits_.push_back(std::move(edit));
  return true;
}

bool Draft::append(const std::string& list, Value element, Editor by) {
  if (is_overfull() || index_in(object_.at(list), element) || !object_.set(list + "/-", element)) {
    return false;
  }
  edits_.push_back({.path = list + "/-", .now = std::move(element), .by = by});
  return true;
}

bool Draft::take_back(const Edit& edit) {
  if (edit.appends()) {
    const std::string_view list = parent_pointer(edit.path);
    const auto index = index_in(object_.at(list), edit.now);
    if (index) {
      erase_with_parents(object_, child_pointer(list, std::to_string(*index)));
    }
    return index.has_value();
  }
  if (!stored_as(object_.at(edit.path), edit.now, edit.path)) {
    return false;
  }
  if (edit.was.view().exists()) {
    object_.set(edit.path, edit.was);
  } else {
    erase_with_parents(object_, edit.path);
  }
  return true;
}

void Draft::roll_back(std::size_t count) {
  for (; edits_.size() > count; edits_.pop_back()) {
    take_back(edits_.back());
  }
}

std::vector<const Edit*> Draft::undo(const Edits& earlier) {
  std::vector<const Edit*> found;
  found.reserve(earlier.size());
  for (const Edit& edit : std::views::reverse(earlier)) {
    if (take_back(edit)) {
      found.push_back(&edit);
    }
  }
  return found;
}

void Draft::undo_flavor() {
  for (const Edit& edit : std::views::reverse(edits_)) {
    if (edit.by == Editor::flavor) {
      take_back(edit);
    }
  }
  std::erase_if(edits_, [](const Edit& edit) { return edit.by == Editor::flavor; });
}

void Draft::put_back(const Edits& earlier) {
  for (const Edit& edit : earlier) {
    if (edit.appends() ? !index_in(object_.at(parent_pointer(edit.path)), edit.now)
                       : stored_as(object_.at(edit.path), edit.was, edit.path)) {
      object_.set(edit.path, edit.now);
    }
  }
  // A field may have been edited twice, by a default and then a cap.
  const auto in_force = [&](const Edit& edit) {
    return edit.appends() || std::ranges::any_of(earlier, [&](const Edit& last) {
             return last.path == edit.path && stored_as(object_.at(edit.path), last.now, edit.path);
           });
  };
  std::ranges::copy_if(earlier, std::back_inserter(edits_), in_force);
}

}  // namespace queuegate
