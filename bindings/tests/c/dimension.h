/* Lets one C file serve both dimensions: compile it with -DDIM=2 or -DDIM=3. */
#ifndef DIMENSION_H
#define DIMENSION_H

#if DIM == 2
#include "tumble/c/2d.h"
#define T(name) tb2_##name
#define XYZ(x, y, z) {x, y}
#else
#include "tumble/c/3d.h"
#define T(name) tb3_##name
#define XYZ(x, y, z) {x, y, z}
#endif

#define VEC(x, y, z) ((T(Vec))XYZ(x, y, z))
#define AT(x, y, z) ((T(Position))XYZ(x, y, z))

#endif
