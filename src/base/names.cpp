#include "base/names.hpp"

namespace tumble::core {

std::string_view Names::get(uint32_t key) const {
  return key == unnamed ? std::string_view() : std::string_view(text_.data() + spans_[key].first, spans_[key].size);
}

void Names::set(uint32_t& key, std::string_view name) {
  if (key != unnamed) {
    unused_ += spans_[key].size;
    spans_[key] = {};
    pool_.release(key);
    key = unnamed;
  }
  if (name.empty()) return;
  if (unused_ > text_.size() / 2 + spans_.size()) compact();
  key = pool_.take();
  put(spans_, key, {text_.size(), name.size()});
  text_.insert(text_.end(), name.begin(), name.end());
}

void Names::compact() {
  Table<char> kept;
  kept.reserve(text_.size());
  for (Span& span : spans_) {
    const char* first = text_.data() + span.first;
    span.first = kept.size();
    kept.insert(kept.end(), first, first + span.size);
  }
  text_.swap(kept);
  unused_ = 0;
}

}  // namespace tumble::core
