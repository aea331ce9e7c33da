// The whole API over a dimension parameter, in tumble::nd. Most programs include <tumble/2d.hpp> or <tumble/3d.hpp>.
#pragma once

#include "tumble/ballistics.hpp"
#include "tumble/body.hpp"
#include "tumble/character.hpp"
#include "tumble/collider.hpp"
#include "tumble/force.hpp"

#include "tumble/collision_world.hpp"
#include "tumble/debug_draw.hpp"
#include "tumble/events.hpp"
#include "tumble/joint.hpp"
#include "tumble/machine.hpp"
#include "tumble/material.hpp"
#include "tumble/math.hpp"
#include "tumble/query.hpp"
#include "tumble/result.hpp"
#include "tumble/shape.hpp"
#include "tumble/shape_query.hpp"
#include "tumble/snapshot.hpp"
#include "tumble/vehicle.hpp"
#include "tumble/world.hpp"
