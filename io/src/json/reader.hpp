// Typed reading of JSON values. Whatever is wrong throws a Failure that names its place.
//
//   Object object(value);
//   object.read("friction", options.friction);           // left alone if absent
//   const auto radius = object.get<float>("radius");     // required
//   object.finish();                                     // refuses each key that nothing asked for
//
// Another type becomes readable through an overload of `decode` in this namespace.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/document.hpp"
#include "tumble/math.hpp"

namespace tumble::io::json {

/// One of the words that a value may be, and what it stands for.
template <class T>
struct Choice {
  std::string_view name;
  T value;
};

/// A value and its place. It is a cheap view, valid as long as its document.
class Reader {
 public:
  /// Walks the items of a list or the members of an object.
  struct Iterator {
    const Document* document;
    uint32_t node;

    Reader operator*() const { return Reader(*document, node); }
    void operator++() { node = document->after(node); }
    bool operator==(const Iterator&) const = default;
  };
  struct Range {
    Iterator first;
    Iterator last;
    size_t count;

    [[nodiscard]] Iterator begin() const { return first; }
    [[nodiscard]] Iterator end() const { return last; }
    [[nodiscard]] size_t size() const { return count; }
  };

  explicit Reader(const Document& document, uint32_t node = 0) : document_(&document), node_(node) {}

  [[nodiscard]] const Node& node() const { return document_->nodes[node_]; }
  [[nodiscard]] bool is_string() const { return node().kind == Kind::String; }
  [[nodiscard]] bool is_list() const { return node().kind == Kind::List; }
  /// Its key, if it is a member of an object.
  [[nodiscard]] std::string_view key() const { return document_->keys[node().key]; }
  /// Its place. It searches, so it is for messages only.
  [[nodiscard]] std::string path() const { return document_->path(node_); }

  /// Bytes that two values of one document share only if they are written alike. None if it holds too many values.
  [[nodiscard]] std::optional<std::string> signature(size_t max_values) const;

  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with "expected a number, found ...".
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

  template <class T>
  [[nodiscard]] T as() const {
    T value{};
    decode(*this, value);
    return value;
  }
  [[nodiscard]] std::string_view string() const;
  /// The items of a list.
  [[nodiscard]] Range items() const;
  /// The items of a list that must have `count` numbers.
  [[nodiscard]] Range numbers(size_t count) const;
  /// The members of an object whose keys are the file's own names.
  [[nodiscard]] Range members() const;

  /// What the word stands for.
  template <class T, size_t N>
  [[nodiscard]] T choose(const Choice<T> (&choices)[N]) const {
    const std::string_view word = string();
    std::array<std::string_view, N> names;
    for (size_t i = 0; i < N; ++i) {
      if (choices[i].name == word) return choices[i].value;
      names[i] = choices[i].name;
    }
    fail_choosing(names);
  }

 private:
  [[noreturn]] void fail_choosing(std::span<const std::string_view> names) const;
  [[nodiscard]] Range contents() const;

  const Document* document_;
  uint32_t node_;
};

/// An object with a fixed set of keys. It notes which were asked for, so that several functions can each read theirs.
/// The keys that it is given must outlive it.
class Object {
 public:
  explicit Object(const Reader& value);

  [[nodiscard]] const Reader& value() const { return value_; }

  /// The value of a key that may be absent.
  std::optional<Reader> find(std::string_view key);
  /// The value of a key that must be there.
  Reader at(std::string_view key);
  template <class T>
  T get(std::string_view key) {
    return at(key).as<T>();
  }
  /// Overwrites `value` if the key is there.
  template <class T>
  void read(std::string_view key, T& value) {
    if (const std::optional<Reader> member = find(key)) decode(*member, value);
  }
  /// The items of a list that may be absent.
  Reader::Range items(std::string_view key);

  /// Refuses the first key that nothing asked for, and suggests the nearest that something did.
  void finish() const;

  /// Fails at the first of its keys that `cause` mentions, else at `fallback` if that is one, else at the object.
  /// The engine's errors use the names of the options, so they need not be checked twice to get an exact place.
  [[noreturn]] void blame(std::string_view cause, std::string_view fallback = {}) const;

 private:
  [[nodiscard]] std::optional<Reader> member(std::string_view key) const;
  [[nodiscard]] bool was_asked(std::string_view key) const;

  Reader value_;
  std::vector<std::string_view> asked_;
};

/// Finds which of some names a mistyped word is most like.
class Nearest {
 public:
  explicit Nearest(std::string_view word) : word_(word) {}

  void offer(std::string_view name);
  [[nodiscard]] std::string_view name() const { return name_; }
  /// Whether the word is likely to be a slip for the name.
  [[nodiscard]] bool close() const;
  /// `; did you mean "name"?`, a weaker hint if none is close, or nothing if none was offered.
  [[nodiscard]] std::string hint() const;

 private:
  std::string_view word_;
  std::string_view name_;
  size_t distance_ = SIZE_MAX;
};

void decode(const Reader& from, bool& value);
void decode(const Reader& from, double& value);
void decode(const Reader& from, float& value);
void decode(const Reader& from, uint8_t& value);
void decode(const Reader& from, int32_t& value);
void decode(const Reader& from, uint32_t& value);
/// Also from a string in decimal, or after "0x" or "0b", since many tools round numbers beyond 2^53.
void decode(const Reader& from, uint64_t& value);
void decode(const Reader& from, std::string& value);
void decode(const Reader& from, nd::Rotation<2>& value);
void decode(const Reader& from, nd::Rotation<3>& value);
/// From [xx, yy, zz], or [xx, yy, zz, xy, xz, yz].
void decode(const Reader& from, nd::Tensor<>& value);

/// Reads a list of exactly `count` numbers into anything that can be indexed.
template <class T>
void decode_numbers(const Reader& from, size_t count, T& value) {
  uint8_t index = 0;
  for (const Reader item : from.numbers(count)) decode(item, value[index++]);
}
template <int D>
void decode(const Reader& from, nd::Vec<D>& value) {
  decode_numbers(from, D, value);
}
template <int D>
void decode(const Reader& from, nd::Position<D>& value) {
  decode_numbers(from, D, value);
}
template <class T, size_t N>
void decode(const Reader& from, std::array<T, N>& value) {
  decode_numbers(from, N, value);
}
template <class T>
void decode(const Reader& from, std::optional<T>& value) {
  value = from.as<T>();
}
template <class T>
void decode(const Reader& from, nd::OptionalVector<T>& value) {
  value = from.as<T>();
}
template <class T>
void decode(const Reader& from, std::vector<T>& values) {
  values.clear();
  values.reserve(from.items().size());
  for (const Reader item : from.items()) values.push_back(item.as<T>());
}

}  // namespace tumble::io::json
