// A growing array in the game's allocator's memory, with those members of std::vector that the engine uses.
//
// All arrays of plain items share one copy of the code that grows them. A vector has its own for each type of item,
// which costs compile time and kilobytes of the web package.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "base/assert.hpp"
#include "base/memory.hpp"

namespace tumble::core {

/// An array whose items are just bytes.
struct RawArray {
  struct Layout {
    uint32_t size;
    uint32_t alignment;
  };

  void* items = nullptr;
  size_t count = 0;
  size_t capacity = 0;

  void reallocate(size_t new_capacity, Layout layout);
  /// Makes room for `added` more, at least doubling the capacity if it must grow.
  void make_room(size_t added, Layout layout);
  void assign(const void* from, size_t new_count, Layout layout);
  /// `from` must lie outside the array.
  void insert(size_t index, const void* from, size_t added, Layout layout);
  /// `item` may lie in the array.
  void resize(size_t new_count, const void* item, Layout layout);
};

template <class T>
class Array {
 public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using size_type = size_t;

  Array() = default;
  explicit Array(size_t count) { resize(count); }
  Array(size_t count, const T& item) { resize(count, item); }
  template <std::input_iterator From>
  Array(From from, From to) {
    assign(from, to);
  }
  Array(std::initializer_list<T> items) : Array(items.begin(), items.end()) {}
  Array(const Array& other) : Array(other.begin(), other.end()) {}
  Array(Array&& other) noexcept : raw_(std::exchange(other.raw_, {})) {}
  ~Array() {
    clear();
    deallocate(raw_.items, alignof(T));
  }

  Array& operator=(const Array& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  Array& operator=(Array&& other) noexcept {
    Array(std::move(other)).swap(*this);
    return *this;
  }
  template <std::input_iterator From>
  void assign(From from, From to) {
    if constexpr (are_plain<From>()) {
      raw_.assign(std::to_address(from), size_t(to - from), layout());
    } else {
      clear();
      for (; from != to; ++from) emplace_back(*from);
    }
  }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): it may lie in this array.
  void assign(size_t count, const T item) {
    clear();
    resize(count, item);
  }
  void swap(Array& other) noexcept { std::swap(raw_, other.raw_); }
  bool operator==(const Array& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  [[nodiscard]] bool empty() const { return raw_.count == 0; }
  [[nodiscard]] size_t size() const { return raw_.count; }
  [[nodiscard]] size_t capacity() const { return raw_.capacity; }
  T* data() { return static_cast<T*>(raw_.items); }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  T& front() { return (*this)[0]; }
  T& back() { return (*this)[size() - 1]; }
  T& operator[](size_t index) {
    TUMBLE_ASSERT(index < size());
    return data()[index];
  }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(raw_.items); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  [[nodiscard]] auto rbegin() const { return std::reverse_iterator(end()); }
  [[nodiscard]] auto rend() const { return std::reverse_iterator(begin()); }
  [[nodiscard]] const T& front() const { return (*this)[0]; }
  [[nodiscard]] const T& back() const { return (*this)[size() - 1]; }
  const T& operator[](size_t index) const {
    TUMBLE_ASSERT(index < size());
    return data()[index];
  }

  void reserve(size_t count) {
    if (count > capacity()) reallocate(count);
  }
  void shrink_to_fit() {
    if (size() < capacity()) reallocate(size());
  }

  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    if (size() == capacity()) [[unlikely]] {
      // The arguments may lie in this array.
      T item = T(std::forward<Arguments>(arguments)...);
      make_room(1);
      return *new (static_cast<void*>(data() + raw_.count++)) T(std::move(item));
    }
    return *new (static_cast<void*>(data() + raw_.count++)) T(std::forward<Arguments>(arguments)...);
  }
  void push_back(const T& item) { emplace_back(item); }
  void push_back(T&& item) { emplace_back(std::move(item)); }
  void pop_back() { cut(size() - 1); }
  void clear() { cut(0); }

  void resize(size_t count) {
    if (count <= size()) return cut(count);
    if constexpr (is_plain()) {
      resize(count, T());
    } else {
      make_room(count - size());
      while (size() < count) new (data() + raw_.count++) T();
    }
  }
  void resize(size_t count, const T& given) {
    if constexpr (is_plain()) {
      raw_.resize(count, static_cast<const void*>(&given), layout());
    } else {
      if (count <= size()) return cut(count);
      const T item = given;  // NOLINT(performance-unnecessary-copy-initialization): it may lie in this array.
      while (size() < count) push_back(item);
    }
  }

  /// The range must lie outside the array.
  template <std::input_iterator From>
  void insert(const T* at, From from, From to) {
    const ptrdiff_t index = at - begin(), before = end() - begin();
    if constexpr (are_plain<From>()) {
      raw_.insert(size_t(index), std::to_address(from), size_t(to - from), layout());
    } else {
      for (; from != to; ++from) emplace_back(*from);
      std::rotate(begin() + index, begin() + before, end());
    }
  }
  void insert(const T* at, std::initializer_list<T> items) { insert(at, items.begin(), items.end()); }
  void insert(const T* at, const T item) { insert(at, &item, &item + 1); }

  T* erase(T* from, T* to) {
    if (from != to) cut(size_t(std::move(to, end(), from) - begin()));
    return from;
  }
  T* erase(T* at) { return erase(at, at + 1); }
  template <class Drops>
  void erase_if(const Drops& drops) {
    erase(std::remove_if(begin(), end(), drops), end());
  }

  // Functions, since T may be incomplete where the array is declared.
  static constexpr RawArray::Layout layout() { return {sizeof(T), alignof(T)}; }  // NOLINT(bugprone-sizeof-expression)
  static constexpr bool is_plain() {
    return std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;
  }
  /// For code that serves all plain types.
  RawArray& raw() { return raw_; }
  [[nodiscard]] const RawArray& raw() const { return raw_; }

 private:
  template <class From>
  static constexpr bool are_plain() {
    return is_plain() && std::contiguous_iterator<From> && std::is_same_v<std::iter_value_t<From>, T>;
  }

  void reallocate(size_t new_capacity) {
    if constexpr (is_plain() || !std::is_move_constructible_v<T>) {
      TUMBLE_ASSERT(is_plain() || empty());
      raw_.reallocate(new_capacity, layout());
    } else {
      Array moved;
      moved.raw_.reallocate(new_capacity, layout());
      for (T& item : *this) new (moved.data() + moved.raw_.count++) T(std::move(item));
      swap(moved);
    }
  }
  void make_room(size_t added) {
    if constexpr (is_plain())
      raw_.make_room(added, layout());
    else if (size() + added > capacity())
      reallocate(size() + std::max(size(), added));
  }
  void cut(size_t count) {
    TUMBLE_ASSERT(count <= size());
    if constexpr (!std::is_trivially_destructible_v<T>) std::destroy(begin() + count, end());
    raw_.count = count;
  }

  RawArray raw_;
};

/// Makes scratch space at least `size` long, with room to spare so that a slowly growing scene rarely allocates.
template <class T>
T* at_least(Array<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size + size / 4 + 16);
  return scratch.data();
}

}  // namespace tumble::core
