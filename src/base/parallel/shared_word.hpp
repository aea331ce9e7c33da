// Relaxed atomic access to a plain member of a table's row, for the few that threads may write at once.
#pragma once

#include <atomic>

namespace tumble::core {

// Apple's standard library lacked atomic_ref for long, and MSVC has no such built-ins.
#if defined(__GNUC__)

template <class T>
T load_shared(const T& word) {
  T value;
  __atomic_load(&word, &value, __ATOMIC_RELAXED);
  return value;
}
template <class T>
void store_shared(T& word, T value) {
  __atomic_store(&word, &value, __ATOMIC_RELAXED);
}
/// Whether it held `expected`.
template <class T>
bool replace_shared(T& word, T expected, T value) {
  return __atomic_compare_exchange(&word, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

#else

template <class T>
T load_shared(const T& word) {
  return std::atomic_ref(const_cast<T&>(word)).load(std::memory_order_relaxed);
}
template <class T>
void store_shared(T& word, T value) {
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
}
template <class T>
bool replace_shared(T& word, T expected, T value) {
  return std::atomic_ref(word).compare_exchange_strong(expected, value, std::memory_order_relaxed);
}

#endif

}  // namespace tumble::core
