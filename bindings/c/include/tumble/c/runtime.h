/* Errors, memory and threads in Tumble's C API. Programs include <tumble/c/2d.h> or <tumble/c/3d.h>.

   A handle is a plain value, which is null when zeroed. Once its object or its world is gone it is stale, and safe.
   Options come from a tb_default_ function. Leave their `mark` and `reserved` as that has set them.
   A pointer to options or to an optional value may be null.
   A world is ended by tb2_world_destroy or tb3_world_destroy. A shape, snapshot, ragdoll, scene or scene file that a
   call returns, by itself or beside a loaded world, is the caller's to release. All else that results hold is lent
   until tb_release_results. */
#ifndef TUMBLE_C_RUNTIME_H
#define TUMBLE_C_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why a call failed. It then gives zeros, or this if it has no other result. */
typedef int32_t tb_Error;
enum {
  TB_OK,
  /* The handle, world or value is null. */
  TB_ERROR_NULL_HANDLE,
  /* Its object has been removed or released. */
  TB_ERROR_STALE_HANDLE,
  /* Its world has been destroyed. */
  TB_ERROR_DESTROYED_WORLD,
  /* A null pointer, an unknown enumerator, the wrong kind of world, or options not made from their defaults. */
  TB_ERROR_BAD_ARGUMENT,
  /* The engine refused a value or a call, or set a fault aside during a step. */
  TB_ERROR_REFUSED,
  /* Geometry, bytes or a file could not be used. */
  TB_ERROR_BAD_DATA,
  /* A world cannot be destroyed while a call on it is running. */
  TB_ERROR_BUSY,
  TB_ERROR_OUT_OF_MEMORY
};

/* The outcome of this thread's last call, other than those of this header. */
tb_Error tb_last_error(void);
/* Its cause in words; empty after a success. It lasts until the next such call. */
const char* tb_last_error_message(void);

/* Called on the thread of each call that fails, as it ends. At first errors are printed; with null nothing is done.
   Set it before other threads make calls. */
typedef void (*tb_ErrorHandler)(void* context, tb_Error error, const char* message);
void tb_set_error_handler(tb_ErrorHandler handler, void* context);

/* Takes back the strings, lists and values within them that this thread's calls have given. Call it once a frame.
   What a callback is given or gets is taken back as it returns, and inside one this takes back no more than that. */
void tb_release_results(void);

/* Lets a game run the engine's parallel work on its own threads. */
typedef struct tb_JobSystem {
  /* Calls task(task_context, i) once for each i below count, on any threads, and returns when all have returned. */
  void (*run)(void* context, int count, void (*task)(void* task_context, int index), void* task_context);
  void* context;
} tb_JobSystem;

/* A game's own source of memory. Any thread may call it at any time. */
typedef struct tb_Allocator {
  void* (*allocate)(void* context, size_t size, size_t alignment);
  void (*deallocate)(void* context, void* block, size_t size, size_t alignment);
  void* context;
} tb_Allocator;
/* From now on worlds, shapes and snapshots take their memory from it, or with null from the system. A block always
   returns to the allocator that gave it. */
tb_Error tb_set_allocator(const tb_Allocator* allocator);

#ifdef __cplusplus
}
#endif
#endif
