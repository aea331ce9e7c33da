#include "c/native/tables.hpp"

#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace tumble::bindings::c {
namespace {

using ::tumble::detail::WorldLink;

constexpr uint32_t chunk_size = 1024;
constexpr uint64_t next_generation = uint64_t{1} << 32;

struct Value {
  uint64_t key = 0;
  std::shared_ptr<void> value;
  const void* kind = nullptr;
};

struct Tables {
  std::mutex lock;
  // Slots never move, so that a call finds its world without the lock.
  std::array<std::atomic<WorldSlot*>, 4096> chunks{};
  uint32_t world_count = 0;
  std::vector<uint32_t> free_worlds, free_values;
  std::unordered_map<const WorldLink*, uint64_t> keys;
  std::vector<Value> values;
};

// Never destroyed, since a host's finalisers may run after the library's.
Tables& tables = *new Tables;

WorldSlot* slot_at(uint32_t index) {
  if (index / chunk_size >= tables.chunks.size()) return nullptr;
  WorldSlot* chunk = tables.chunks[index / chunk_size].load(std::memory_order_acquire);
  return chunk != nullptr ? chunk + index % chunk_size : nullptr;
}

Value* value_at(uint64_t key) {
  const auto index = uint32_t(key);
  return index < tables.values.size() && tables.values[index].key == key ? &tables.values[index] : nullptr;
}

uint32_t take_last(std::vector<uint32_t>& indices) {
  const uint32_t index = indices.back();
  indices.pop_back();
  return index;
}

}  // namespace

uint64_t add_world(std::shared_ptr<void> world, WorldLink* link, const void* kind) {
  const std::scoped_lock locked(tables.lock);
  if (tables.free_worlds.empty()) {
    if (tables.world_count == chunk_size * tables.chunks.size()) throw std::bad_alloc();
    if (tables.world_count % chunk_size == 0)
      tables.chunks[tables.world_count / chunk_size] = new WorldSlot[chunk_size];
    tables.free_worlds.push_back(tables.world_count++);
  }
  const uint32_t index = take_last(tables.free_worlds);
  WorldSlot& slot = *slot_at(index);
  slot.world = std::move(world);
  slot.link = link;
  slot.kind = kind;
  return tables.keys[link] = (slot.state += next_generation) | index;
}

WorldSlot* enter_world(uint64_t key) {
  WorldSlot* slot = (key & next_generation) != 0 ? slot_at(uint32_t(key)) : nullptr;
  if (slot == nullptr) return nullptr;
  for (uint64_t state = slot->state.load(std::memory_order_relaxed); state >> 32 == key >> 32;) {
    if (slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) return slot;
  }
  return nullptr;
}

bool remove_world(uint64_t key) {
  WorldSlot* slot = (key & next_generation) != 0 ? slot_at(uint32_t(key)) : nullptr;
  uint64_t idle = key >> 32 << 32;
  if (slot == nullptr || !slot->state.compare_exchange_strong(idle, idle + next_generation)) return false;
  // It ends outside the lock, since its callbacks are told.
  const std::shared_ptr<void> world = std::move(slot->world);
  const std::scoped_lock locked(tables.lock);
  tables.keys.erase(slot->link);
  tables.free_worlds.push_back(uint32_t(key));
  return true;
}

uint64_t key_of_world(const WorldLink* link) {
  const std::scoped_lock locked(tables.lock);
  const auto found = tables.keys.find(link);
  return found != tables.keys.end() ? found->second : ~uint64_t{0};
}

uint64_t add_value(std::shared_ptr<void> value, const void* kind) {
  const std::scoped_lock locked(tables.lock);
  if (tables.free_values.empty()) {
    tables.values.push_back({.key = next_generation | tables.values.size()});
    tables.free_values.push_back(uint32_t(tables.values.size() - 1));
  }
  Value& entry = tables.values[take_last(tables.free_values)];
  entry.value = std::move(value);
  entry.kind = kind;
  return entry.key;
}

std::shared_ptr<void> find_value(uint64_t key, const void* kind) {
  const std::scoped_lock locked(tables.lock);
  const Value* entry = value_at(key);
  return entry != nullptr && entry->kind == kind ? entry->value : nullptr;
}

void remove_value(uint64_t key) {
  std::shared_ptr<void> value;
  const std::scoped_lock locked(tables.lock);
  Value* entry = value_at(key);
  if (entry == nullptr || entry->value == nullptr) return;
  value = std::move(entry->value);
  // Generations stay odd, so that no key is 0.
  entry->key += 2 * next_generation;
  tables.free_values.push_back(uint32_t(key));
}

}  // namespace tumble::bindings::c
