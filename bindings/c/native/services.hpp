// A game's job system and allocator, given as C functions.
#pragma once

#include "tumble/c/runtime.h"
#include "tumble/machine.hpp"

namespace tumble::bindings::c {

/// It lasts as long as the program. Null without a function.
JobSystem* to_jobs(const tb_JobSystem& jobs);
tb_JobSystem from_jobs(const JobSystem* jobs);

}  // namespace tumble::bindings::c
