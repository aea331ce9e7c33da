// A parsed JSON text as one flat array, 16 bytes a value, so that time and memory stay linear in the largest scenes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tumble::io::json {

inline constexpr size_t max_depth = 64;

enum class Kind : uint8_t { Null, Boolean, Unsigned, Negative, Real, String, List, Object };

/// A value. The items of a list or an object follow it directly, each with all of its own.
struct Node {
  struct Text {
    uint32_t offset;
    uint32_t size;
  };
  struct Items {
    uint32_t count;
    uint32_t end;  ///< The first node that is not inside.
  };

  Kind kind = Kind::Null;
  uint32_t key = 0;  ///< Into `Document::keys`, for a member of an object.
  union {
    uint64_t whole = 0;  ///< Of Boolean and Unsigned.
    int64_t negative;
    double real;
    Text text;
    Items items;
  };
};

struct Document {
  std::vector<Node> nodes;        ///< The root is first.
  std::vector<std::string> keys;  ///< Each once.
  std::string strings;

  /// The node after `node` and all that it holds.
  [[nodiscard]] uint32_t after(uint32_t node) const {
    return nodes[node].kind >= Kind::List ? nodes[node].items.end : node + 1;
  }
  /// "bodies[3].colliders[0].shape"; empty for the root. It searches, so it is for messages only.
  [[nodiscard]] std::string path(uint32_t node) const;
};

/// Parses JSON with comments, in UTF-8 or marked UTF-16. Throws a `Failure` for bad syntax, a repeated key or a limit.
Document parse(std::string_view bytes);

}  // namespace tumble::io::json
