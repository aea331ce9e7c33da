#include "base/names.hpp"

namespace tumble::core {

std::string_view Names::get(uint32_t key) const {
  if (key == unnamed) return {};
  return {text_.data() + spans_[key].first, size_t(spans_[key].size)};
}

void Names::set(uint32_t& key, std::string_view name) {
  if (key != unnamed) {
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
