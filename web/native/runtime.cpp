// The few functions of the C and C++ runtimes that a part has its own of: all memory comes from the one heap, and
// nothing prints.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

#include "host.hpp"

using tumble::web::host;

extern "C" {

[[gnu::noinline]] void* aligned_alloc(size_t alignment, size_t size) {
  host().allocated += size;
  void* block = host().allocate(alignment, size);
  if (block == nullptr) tumble::web::js::halt(true);
  return block;
}
void* malloc(size_t size) { return aligned_alloc(alignof(std::max_align_t), size); }
[[gnu::noinline]] void free(void* block) { host().release(block); }
void* calloc(size_t count, size_t size) { return std::memset(malloc(count * size), 0, count * size); }
int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = aligned_alloc(alignment, size);
  return 0;
}
void* realloc(void* block, size_t size) {
  void* moved = malloc(size);
  if (block != nullptr) std::memcpy(moved, block, std::min(size, host().size_of(block)));
  free(block);
  return moved;
}

void abort() { tumble::web::js::halt(false); }
// These only ever come before `abort`.
int fprintf(FILE* /*stream*/, const char* /*format*/, ...) { abort(); }
int fiprintf(FILE* /*stream*/, const char* /*format*/, ...) { abort(); }
int __small_fprintf(FILE* /*stream*/, const char* /*format*/, ...) { abort(); }
void abort_message(const char* /*format*/, ...) { abort(); }
void __assert_fail(const char* /*test*/, const char* /*file*/, int /*line*/, const char* /*function*/) { abort(); }
void __cxa_pure_virtual() { abort(); }
// A part is never unloaded.
int __cxa_atexit(void (* /*function*/)(void*), void* /*argument*/, void* /*library*/) { return 0; }

}  // extern "C"

void std::__libcpp_verbose_abort(const char* /*format*/, ...) { abort(); }

// Compiled here, it is optimised for size with the rest.
template class std::basic_string<char>;

// The library's are quick, and have tables.
std::string std::to_string(unsigned long long value) {
  std::string digits = value < 10 ? std::string() : to_string(value / 10);
  return digits += char('0' + value % 10);
}
std::string std::to_string(unsigned long value) { return to_string(value + 0ULL); }
std::string std::to_string(unsigned value) { return to_string(value + 0ULL); }
std::string std::to_string(int value) {
  return value < 0 ? "-" + to_string(-unsigned(value)) : to_string(unsigned(value));
}

void* operator new(size_t size) { return aligned_alloc(alignof(std::max_align_t), size); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new(size_t size, std::align_val_t alignment) { return aligned_alloc(size_t(alignment), size); }
void operator delete(void* block) noexcept { free(block); }
void operator delete[](void* block) noexcept { free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { free(block); }
void operator delete(void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { free(block); }
