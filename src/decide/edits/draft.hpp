#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/base/json/json.hpp"

namespace queuegate {

enum class Editor : std::uint8_t { policy, flavor };

// One change that queuegate made. A path that ends in /- added an element to a list.
struct Edit {
  std::string path;
  Value was;
  Value now;
  Editor by = Editor::policy;

  [[nodiscard]] bool appends() const { return path.ends_with("/-"); }
  [[nodiscard]] bool repeats(const Edit& other) const { return path == other.path && now == other.now; }
};
using Edits = std::vector<Edit>;

// Reads the edits stamp. An entry that does not parse is ignored.
Edits read_edits(JsonView object);
// Only the edits that a flavor made.
Edits flavor_edits(JsonView object);
std::string encode_edits(const Edits& edits);

// The API server stores no larger annotations, though it shows them to the mutating webhook.
inline constexpr std::size_t largest_stamp = std::size_t{256} * 1024;
// This is more than the stamp can hold. Each edit takes memory, and a `*` could edit every element of a list.
inline constexpr std::size_t most_edits = 10'000;

// An object, and the edits that can be taken back.
class Draft {
 public:
  explicit Draft(Value object) : object_(std::move(object)) {}

  Value& object() { return object_; }
  [[nodiscard]] JsonView view() const { return object_.view(); }
  [[nodiscard]] const Edits& edits() const { return edits_; }
  // An overfull draft takes no further edit, and so must not be admitted.
  [[nodiscard]] bool is_overfull() const { return edits_.size() > most_edits; }
  // Never true of an overfull draft.
  [[nodiscard]] bool fits_stamp() const;

  // These two give false, and record nothing, if the object has the value already.
  bool set(const std::string& path, Value value, Editor by = Editor::policy);
  bool append(const std::string& list, Value element, Editor by);
  // Takes back the edits after the first `count`.
  void roll_back(std::size_t count);

  // Takes back earlier edits, and gives those that it found in place. A value that somebody has changed
  // since is theirs, and stays.
  std::vector<const Edit*> undo(const Edits& earlier);
  // Takes back what the flavor added, and keeps the rest on record.
  void undo_flavor();
  // Makes earlier edits again where the object has gone back to what was submitted.
  void put_back(const Edits& earlier);
  // From now on, set() leaves alone any field that has the same value in `old_object`.
  void spare_unchanged(JsonView old_object) { old_object_ = old_object; }
  // The object exists already, so the policy must leave its immutable fields alone.
  void mark_as_stored() { is_stored_ = true; }
  [[nodiscard]] bool is_stored() const { return is_stored_; }

 private:
  bool take_back(const Edit& edit);

  Value object_;
  Edits edits_;
  JsonView old_object_;
  bool is_stored_ = false;
};

}  // namespace queuegate
