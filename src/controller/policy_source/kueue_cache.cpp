#include "queuegate/controller/policy_source/kueue_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace queuegate::sync {
namespace {

std::string full_name(Node object) {
  const std::string ns = object["metadata"]["namespace"].str();
  return (ns.empty() ? "" : ns + "/") + object["metadata"]["name"].str();
}

// Without what changes while the object means the same.
Value spec_of(Node object) {
  Value spec = object;
  spec.erase("/status");
  spec.put("metadata", Value::object({{"name", object["metadata"]["name"]}}));
  if (const Node ns = object["metadata"]["namespace"]; ns.exists()) {
    spec.set("/metadata/namespace", ns);
  }
  return spec;
}

std::int64_t generation_of(Node object) { return object["metadata"]["generation"].integer().value_or(0); }

}  // namespace

bool KueueMirror::keep(Objects& objects, Node object) {
  Kept& kept = objects[full_name(object)];
  Kept seen{
      .spec = spec_of(object), .uid = object["metadata"]["uid"].str(), .generation = generation_of(object)};
  if (seen.uid == kept.uid && seen.generation < kept.generation) {
    return false;
  }
  const bool changed = seen.spec != kept.spec;
  kept = std::move(seen);
  return changed;
}

bool KueueMirror::note(bool changed) {
  revision_ += changed ? 1 : 0;
  return changed;
}

bool KueueMirror::observe(const std::string& kind, Node object) {
  const std::scoped_lock lock(mutex_);
  return note(keep(kinds_[kind], object));
}

bool KueueMirror::forget(const std::string& kind, Node object) {
  const std::scoped_lock lock(mutex_);
  ++removals_;
  return note(kinds_[kind].erase(full_name(object)) > 0);
}

bool KueueMirror::replace_all(const std::string& kind, const std::vector<Value>& objects) {
  Objects fresh;
  for (const Value& object : objects) {
    keep(fresh, object);
  }
  const auto spec = [](const Objects::value_type& entry) { return entry.second.spec.node(); };
  const std::scoped_lock lock(mutex_);
  ++removals_;
  const auto [known, is_new] = kinds_.try_emplace(kind);
  known->second.swap(fresh);
  return note(is_new || !std::ranges::equal(known->second, fresh, {}, spec, spec));
}

bool KueueMirror::drop(const std::string& kind) {
  const std::scoped_lock lock(mutex_);
  ++removals_;
  return note(kinds_.erase(kind) > 0);
}

std::uint64_t KueueMirror::removals() const {
  const std::scoped_lock lock(mutex_);
  return removals_;
}

bool KueueMirror::catch_up(const std::string& kind, const std::vector<Value>& objects,
                           std::uint64_t removals_before) {
  const std::scoped_lock lock(mutex_);
  const auto known = kinds_.find(kind);
  if (known == kinds_.end() || removals_ != removals_before) {
    return false;
  }
  bool changed = false;
  for (const Value& object : objects) {
    changed = keep(known->second, object) || changed;
  }
  return note(changed);
}

std::uint64_t KueueMirror::revision() const {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

KueueMirror::Contents KueueMirror::contents() const {
  const std::scoped_lock lock(mutex_);
  Contents contents;
  for (const auto& [kind, objects] : kinds_) {
    contents.known_kinds.push_back(kind);
    for (const auto& [name, kept] : objects) {
      contents.documents.push_back(
          {.object = kept.spec, .start = {.file = fmt::format("{} {}", kind, name)}});
    }
  }
  return contents;
}

}  // namespace queuegate::sync
