// The C library's ways to the operating system, of which a part has none. Nothing reads or writes a file, but a part
// that is not optimised as a whole still holds code that could.
#include <wasi/api.h>

#include <cstdlib>

extern "C" {

__wasi_errno_t __wasi_fd_close(__wasi_fd_t /*file*/) { return __WASI_ERRNO_BADF; }
__wasi_errno_t __wasi_fd_read(__wasi_fd_t /*file*/, const __wasi_iovec_t* /*buffers*/, size_t /*count*/,
                              __wasi_size_t* /*done*/) {
  return __WASI_ERRNO_BADF;
}
__wasi_errno_t __wasi_fd_write(__wasi_fd_t /*file*/, const __wasi_ciovec_t* /*buffers*/, size_t /*count*/,
                               __wasi_size_t* /*done*/) {
  return __WASI_ERRNO_BADF;
}
__wasi_errno_t __wasi_fd_seek(__wasi_fd_t /*file*/, __wasi_filedelta_t /*offset*/, __wasi_whence_t /*from*/,
                              __wasi_filesize_t* /*place*/) {
  return __WASI_ERRNO_BADF;
}
void* __libc_malloc(size_t size) { return malloc(size); }
void __libc_free(void* block) { free(block); }
void _tzset_js(long* /*zone*/, int* /*daylight*/, char* /*name*/, char* /*daylight_name*/) {}
void _abort_js() { __builtin_trap(); }
char* getenv(const char* /*name*/) { return nullptr; }

}  // extern "C"
