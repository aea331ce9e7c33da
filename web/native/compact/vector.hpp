// A small std::vector in place of libc++'s, which has a few hundred bytes of code for each way to grow each type of
// item. Here all types whose bytes can be moved share one. It has the same layout, and the members that the engine
// uses.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

namespace tumble::web {

/// The fields of a vector of any type.
struct Bytes {
  char* first = nullptr;
  char* last = nullptr;
  char* limit = nullptr;

  /// Moves to a block of `size` bytes.
  void move_to(size_t size, size_t alignment);
  /// Opens `size` bytes at `offset`, and gives their address.
  char* open(size_t offset, size_t size, size_t alignment);
  /// The same at the end.
  char* extend(size_t size, size_t alignment);
  void assign(const void* from, size_t size, size_t alignment);
  /// Cuts it to `size` bytes, or fills it up with copies of an item.
  void resize(size_t size, const void* item, size_t item_size, size_t alignment);
};

}  // namespace tumble::web

template <class T, class Allocator>
  requires(!std::is_same_v<T, bool>)
class std::vector<T, Allocator> {
 public:
  using value_type = T;
  using allocator_type = Allocator;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using iterator = T*;
  using const_iterator = const T*;
  using __trivially_relocatable = vector;

  vector() = default;
  explicit vector(size_t count) {
    bytes_.move_to(count * sizeof(T), alignof(T));
    for (; bytes_.last != bytes_.limit; bytes_.last += sizeof(T)) new (bytes_.last) T();
  }
  vector(size_t count, const T& item) { resize(count, item); }
  template <std::input_iterator From>
  vector(From from, From to) {
    assign(from, to);
  }
  vector(std::initializer_list<T> items) : vector(items.begin(), items.end()) {}
  vector(const vector& other) : vector(other.begin(), other.end()) {}
  vector(vector&& other) noexcept { swap(other); }
  ~vector() {
    if constexpr (!std::is_trivially_destructible_v<T>) clear();
    ::operator delete(bytes_.first);
  }

  vector& operator=(const vector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  vector& operator=(vector&& other) noexcept {
    vector(std::move(other)).swap(*this);
    return *this;
  }
  template <std::input_iterator From>
  void assign(From from, From to) {
    if constexpr (is_plain<From>()) {
      bytes_.assign(std::to_address(from), size_t(to - from) * sizeof(T), alignof(T));
    } else {
      clear();
      for (; from != to; ++from) emplace_back(*from);
    }
  }
  void assign(size_t count, const T item) {
    clear();
    resize(count, item);
  }
  void assign(std::initializer_list<T> items) { assign(items.begin(), items.end()); }
  void swap(vector& other) noexcept { std::swap(bytes_, other.bytes_); }

  T* data() { return reinterpret_cast<T*>(bytes_.first); }
  T* begin() { return data(); }
  T* end() { return reinterpret_cast<T*>(bytes_.last); }
  auto rbegin() { return std::reverse_iterator(end()); }
  auto rend() { return std::reverse_iterator(begin()); }
  T& operator[](size_t index) { return data()[index]; }
  T& front() { return *begin(); }
  T& back() { return end()[-1]; }
  const T* data() const { return reinterpret_cast<const T*>(bytes_.first); }
  const T* begin() const { return data(); }
  const T* end() const { return reinterpret_cast<const T*>(bytes_.last); }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  const T& operator[](size_t index) const { return data()[index]; }
  const T& front() const { return *begin(); }
  const T& back() const { return end()[-1]; }

  bool empty() const { return bytes_.first == bytes_.last; }
  size_t size() const { return size_t(end() - begin()); }
  size_t capacity() const { return size_t(bytes_.limit - bytes_.first) / sizeof(T); }
  void reserve(size_t count) {
    if (count > capacity()) move_to(count);
  }
  void shrink_to_fit() { move_to(size()); }

  template <class... Arguments>
  T& emplace_back(Arguments&&... arguments) {
    // The arguments may lie in this vector.
    T item(std::forward<Arguments>(arguments)...);
    return *new (room_for_one()) T(std::move(item));
  }
  void push_back(const T& item) { emplace_back(item); }
  void push_back(T&& item) { new (room_for_one()) T(std::move(item)); }
  void pop_back() { cut_at(end() - 1); }
  void clear() { cut_at(begin()); }

  void resize(size_t count) {
    if constexpr (std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T>) {
      resize(count, T());
    } else {
      cut_at(begin() + std::min(count, size()));
      while (size() < count) new (room_for_one()) T();
    }
  }
  void resize(size_t count, const T item) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes_.resize(count * sizeof(T), &item, sizeof(T), alignof(T));
    } else {
      cut_at(begin() + std::min(count, size()));
      while (size() < count) push_back(item);
    }
  }

  template <std::input_iterator From>
  T* insert(const T* at, From from, From to) {
    const ptrdiff_t place = at - begin();
    if constexpr (can_move_bytes()) {
      const auto count = size_t(std::distance(from, to));
      std::uninitialized_copy(from, to,
                              reinterpret_cast<T*>(bytes_.open(place * sizeof(T), count * sizeof(T), alignof(T))));
    } else {
      const size_t before = size();
      for (; from != to; ++from) emplace_back(*from);
      std::rotate(begin() + place, begin() + before, end());
    }
    return begin() + place;
  }
  T* insert(const T* at, std::initializer_list<T> items) { return insert(at, items.begin(), items.end()); }
  T* insert(const T* at, T item) { return insert(at, std::move_iterator(&item), std::move_iterator(&item + 1)); }
  T* insert(const T* at, size_t count, const T& item) {
    const vector copies(count, item);
    return insert(at, copies.begin(), copies.end());
  }

  T* erase(const T* from, const T* to) {
    if (from != to) cut_at(std::move(const_cast<T*>(to), end(), const_cast<T*>(from)));
    return const_cast<T*>(from);
  }
  T* erase(const T* at) { return erase(at, at + 1); }

 private:
  // Functions, since T may be incomplete where the vector is declared.
  static constexpr bool can_move_bytes() { return std::__libcpp_is_trivially_relocatable<T>::value; }
  template <class From>
  static constexpr bool is_plain() {
    return std::is_trivially_copyable_v<T> && std::contiguous_iterator<From> &&
           std::is_same_v<std::iter_value_t<From>, T>;
  }

  void move_to(size_t count) {
    if constexpr (can_move_bytes()) {
      bytes_.move_to(count * sizeof(T), alignof(T));
    } else {
      vector moved;
      moved.bytes_.move_to(count * sizeof(T), alignof(T));
      for (T& item : *this) new (std::exchange(moved.bytes_.last, moved.bytes_.last + sizeof(T))) T(std::move(item));
      swap(moved);
    }
  }
  void* room_for_one() {
    if (bytes_.last == bytes_.limit) [[unlikely]] {
      if constexpr (can_move_bytes()) return bytes_.extend(sizeof(T), alignof(T));
      move_to(2 * size() + 1);
    }
    return std::exchange(bytes_.last, bytes_.last + sizeof(T));
  }
  void cut_at(T* last) {
    std::destroy(last, end());
    bytes_.last = reinterpret_cast<char*>(last);
  }

  tumble::web::Bytes bytes_;
};
