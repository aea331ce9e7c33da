// The body of tinyobjloader, built with our floating-point options so that a mesh has the same bits everywhere.
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>
