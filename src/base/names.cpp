#include "base/names.hpp"

#include <algorithm>
#include <utility>

namespace tumble::core {

std::string_view Names::get(uint32_t key) const {
  if (key == unnamed) return {};
  return {text_.data() + spans_[key].first, size_t(spans_[key].size)};
}

void Names::set(uint32_t& key, std::string_view name) {
  if (key != unnamed) {
    if (const Span span = spans_[key]; span.owner != unnamed) {
      (span.previous == unnamed ? buckets_.edit(bucket_of(get(key))) : spans_.edit(span.previous).next) = span.next;
      if (span.next != unnamed) spans_.edit(span.next).previous = span.previous;
    }
    unused_ += spans_[key].size;
    spans_.edit(key) = {};
    pool_.release(key);
    key = unnamed;
  }
  if (name.empty()) return;
  if (unused_ > text_.size() / 2 + spans_.size()) compact();
  key = pool_.take();
  put(spans_, key, {text_.size(), name.size()});
  text_.append(name);
}

// FNV-1a.
uint32_t Names::bucket_of(std::string_view name) const {
  uint32_t hash = 2166136261U;
  for (const char letter : name) hash = (hash ^ uint8_t(letter)) * 16777619U;
  return uint32_t(hash % buckets_.size());
}

void Names::link(uint32_t key) {
  const uint32_t next = std::exchange(buckets_.edit(bucket_of(get(key))), key);
  spans_.edit(key).next = next;
  spans_.edit(key).previous = unnamed;
  if (next != unnamed) spans_.edit(next).previous = key;
}

void Names::set_owner(uint32_t key, uint32_t owner) {
  if (key == unnamed) return;
  spans_.edit(key).owner = owner;
  if (buckets_.size() >= spans_.size()) return link(key);
  buckets_.resize(2 * spans_.size() + 1);
  std::ranges::fill(buckets_.edit_all(), unnamed);
  for (uint32_t other = 0; other < spans_.size(); ++other) {
    if (spans_[other].owner != unnamed) link(other);
  }
}

uint32_t Names::find_owner(std::string_view name) const {
  uint32_t owner = unnamed;
  for (uint32_t key = buckets_.empty() ? unnamed : buckets_[bucket_of(name)]; key != unnamed; key = spans_[key].next) {
    if (spans_[key].owner < owner && get(key) == name) owner = spans_[key].owner;
  }
  return owner;
}

void Names::compact() {
  Table<char> kept;
  kept.reserve(text_.size());
  for (Span& span : spans_.edit_all()) {
    const char* first = text_.data() + span.first;
    span.first = kept.size();
    kept.append({first, size_t(span.size)});
  }
  text_ = std::move(kept);
  unused_ = 0;
}

}  // namespace tumble::core
