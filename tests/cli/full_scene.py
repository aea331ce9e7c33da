"""A scene with every section, shape, force and action, for the tests of saving and of the schema."""


def full_scene(dim):
    def v(x, y, z=0):
        return [x, y, z][:dim]

    turn, spin = (0.5, 1) if dim == 2 else ([0, 0.6, 0, 0.8], [0, 0, 1])
    corners = [v(0, 0, 0), v(1, 0, 0), v(0, 1, 0), v(0.2, 0.2, 1)]
    shapes = {
        "ball": {"type": "ball", "radius": 0.5, "scale": 1},
        "box": {"type": "box", "size": v(1, 1, 1), "rounding": 0.05, "scale": v(2, 1, 3)},
        "capsule": {"type": "capsule", "radius": 0.3, "length": 1},
        "convex": {"type": "convex", "points": corners, "rounding": 0.01, "max_vertices": 9},
        "particle": {"type": "particle", "radius": 0.01},
        "segment": {"type": "segment", "a": v(0, 0), "b": v(1, 0), "radius": 0.01},
        "hollow": {"type": "hollow_box", "size": v(1, 1, 1)},
        "pair": {"type": "compound",
                 "parts": [{"shape": "ball", "position": v(1, 0), "rotation": turn}, {"shape": "convex"}]},
    }
    field = {"type": "heightfield", "spacing": 2, "materials": [0]}
    if dim == 2:
        field["heights"] = [0, 1]
        shapes["polygon"] = {"type": "polygon", "points": [[0, 0], [2, 0], [2, 2], [0, 2]], "simplify": 0.001,
                             "holes": [[[0.5, 0.5], [1, 0.5], [1, 1]]], "repair": False}
        shapes["chain"] = {"type": "chain", "points": corners[:3], "loop": True, "one_sided": False,
                           "materials": [0, 0, 0]}
    else:
        field |= {"heights": [[0, 1], [0, 1]], "row_spacing": 3}
        shapes |= {kind: {"type": kind, "radius": 0.5, "height": 1} for kind in ("cylinder", "cone")}
        shapes["mesh"] = {"type": "mesh", "vertices": corners,
                          "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
                          "one_sided": False, "hollow": False, "materials": [0, 0, 0, 0]}
        shapes["parts"] = {"type": "decomposed", "mesh": "mesh", "tolerance": 0.1, "max_parts": 2}

    busy = {"name": "c", "shape": "ball", "position": v(0, 0), "rotation": turn, "material": "ice", "density": 2,
            "friction": 0.4, "restitution": 0.1, "rolling_resistance": 0.01, "surface_velocity": v(0, 0),
            "response": True, "category": "shots", "mask": ["default", 4], "group": -1, "events": True,
            "event_mask": "0xff", "hooks": False, "user_data": "18446744073709551615"}
    bodies = [
        {"name": "ground", "type": "static", "colliders": [
            {"shape": {"type": "plane"}, "events": True},
            {"shape": field, "position": v(-50, 0), "facet_materials": ["ice"], "one_way": v(0, 1)},
            {"shape": "box", "position": v(-5, 0), "sensor": True}]},
        {"name": "busy", "position": v(-5, 0.5), "rotation": turn, "velocity": v(0.1, 0), "angular_velocity": spin,
         "mass": 2, "local_center_of_mass": v(0, 0), "inertia": 1 if dim == 2 else [1, 1, 1], "linear_damping": 0.1,
         "angular_damping": 0.1, "gravity_scale": 1, "linear_factor": v(1, 1, 1), "angular_factor": spin,
         "max_speed": 50, "bullet": True, "swept": True, "allow_sleep": False, "awake": True, "enabled": True,
         "sleep_speed": 0.1, "sleep_time": 2, "user_data": 3, "colliders": [busy]},
    ]
    bodies += [{"name": name, "position": v(6 * i, 1.1), "mass": 1, "colliders": [{"shape": name}]}
               for i, name in enumerate(shapes)]
    bodies += [{"name": name, "position": v(-20 - 5 * i, 3), "colliders": [{"shape": "ball"}]}
               for i, name in enumerate("pqrs")]
    frame = {"position": v(0, 0), "rotation": turn}
    joints = [
        {"name": "j", "type": "hinge", "b": "p", "anchor": v(-21, 3), "start_angle": 7, "limits": [None, 20],
         "motor": {"speed": 1, "max_force": 5, "position": 9}, "hertz": 0.1, "damping_ratio": 1, "rest_angle": 7,
         "collide": True, "max_force": 1e4, "max_torque": 1e4, "break_force": 1e5, "break_torque": 1e5, "user_data": 1},
        {"type": "spring", "a": "p", "b": "q", "anchor_a": v(-20, 3), "anchor_b": v(-25, 3),
         "stiffness": 9, "damping": 1, "rest_length": 5},
        {"type": "slider", "b": "r", "axis": v(1, 0), "lock_rotation": False, "stiffness": 2, "slack": [-1, None]},
        {"type": "ratchet", "b": "r", "frame_a": frame, "frame_b": frame, "step": 0.5, "phase": 0.1},
        {"type": "groove", "b": "s", "from": v(-36, 3), "to": v(-34, 3)},
        {"type": "pulley", "a": "q", "b": "s", "pulley_a": v(-25, 9), "pulley_b": v(-35, 9), "ratio": 1, "length": 13},
    ]
    scene = {
        "tumble": 1, "dimensions": dim,
        "world": {"gravity": v(0, -10), "up": v(0, 1), "units_per_meter": 1, "time_step": 0.02, "substeps": 4,
                  "sleep": True, "sleep_speed": 0.05, "sleep_time": 0.5, "bounce_threshold": 1, "time_scale": 1,
                  "solver_tolerance": 0.03125, "solver_budget": 2,
                  "max_catch_up_steps": 3, "paused": False, "sleep_events": False, "collision_only": False},
        "layers": ["shots", {"name": "2nd"}],
        "layer_pairs": [{"a": "shots", "b": 4, "collide": False}],
        "materials": {"ice": {"density": 1, "friction": 0.1, "restitution": 0, "rolling_resistance": 0,
                              "friction_combine": "min", "restitution_combine": "max"}},
        "material_pairs": [{"a": "ice", "b": "ice", "friction": 0, "restitution": 0, "rolling_resistance": 0,
                            "stiffness": 9, "damping": 1, "surface_velocity": v(0, 0)}],
        "shapes": shapes, "bodies": bodies, "joints": joints,
        "characters": [{"name": "hero", "shape": "capsule", "local_shape_position": v(0, 0), "position": v(-12, 1),
                        "wanted_velocity": v(1, 0), "air_velocity": v(0, 0), "gravity_scale": 1, "category": 1,
                        "mask": 1, "group": 0, "user_data": 2}],
        "soft_bodies": [
            {"name": "line", "type": "rope", "points": [v(-60, 9), v(-59, 9)], "length": 1.5, "spacing": 0.5,
             "radius": 0.03, "density": 0.2, "stretch_stiffness": 1e4, "bend_stiffness": 0.01, "tear_strength": 900,
             "reel_speed": 0.1, "self_collision": False, "damping": 1, "friction": 0.3, "events": True, "user_data": 5,
             "pins": [{"point": 0}, {"point": -1, "body": "ground", "anchor": v(-59, 9), "max_distance": 0.1,
                                     "collide": True}]},
            {"type": "solid", "shape": "box", "position": v(-70, 0.6), "rotation": turn, "velocity": v(0, -3),
             "spacing": 2, "mass": 9, "young_modulus": 1e3, "poisson_ratio": 0.4, "yield_strain": 0.01,
             "internal_damping": 1, "category": 1, "mask": 1, "group": 2}],
        "liquids": [
            {"name": "pond", "type": "oil", "position": v(-90, 0), "velocity": v(0, 1), "spacing": 0.5, "density": 800,
             "viscosity": 2, "surface_tension": 0.5, "angle_of_repose": 0.1, "mixing": 1, "lifetime": 30, "damping": 1,
             "friction": 0.3, "category": 1, "mask": 1, "group": 2, "events": True, "user_data": 5,
             "color": [1, 2, 3, 4], "drains": [{"min": v(-99, 0), "max": v(-98, 1)}],
             "fill": [{"shape": "box", "position": v(-90, 2), "rotation": turn, "velocity": v(1, 0), "tag": 3}],
             "nozzles": [{"body": "ground", "position": v(-93, 2), "velocity": v(0, -1), "width": 0.5, "phase": 0.5}]}],
        "forces": [
            {"name": "f", "type": "constant", "bodies": ["busy"], "force": v(0.1, 0), "torque": spin, "local": False,
             "local_point": v(0, 0), "enabled": True, "user_data": 1},
            {"type": "drag", "linear": 0.1, "quadratic": 0.1, "wind": v(0, 0), "mask": 1,
             "region": {"min": v(None, 0), "max": v(9, None, 9)}},
            {"type": "buoyancy", "level": -5, "density": 1, "drag": 1, "current": v(0, 0)},
            {"type": "attractor", "bodies": ["q"], "position": v(0, 50), "strength": 1, "radius": 1}],
        "actions": [
            {"step": 10, "do": "remove", "body": "particle"},
            {"step": 60, "do": "set_velocity", "body": "ball", "value": v(0, 3)},
            {"step": 70, "do": "impulse", "body": "ball", "value": v(0, 1), "point": v(0, 1)},
            {"step": 80, "do": "teleport", "body": "capsule", "value": v(12, 9)},
            {"step": 90, "do": "set_type", "body": "capsule", "value": "kinematic"}],
    }
    if dim == 3:
        bodies += [{"name": name, "position": v(0, 0.9, z), "mass": 900, "colliders": [{"shape": "box"}]}
                   for name, z in (("car", 20), ("arm", -20))]
        scene["vehicles"] = [{"name": "v", "chassis": "car", "throttle": 0.5, "steering": 0.2,
                              "brake": 0, "handbrake": 0, "assists": True}]
        scene["soft_bodies"].append({
            "type": "cloth", "position": v(-80, 2), "vertices": corners, "triangles": shapes["mesh"]["triangles"],
            "thickness": 0.02, "pressure": 5, "bind_pose": [frame],
            "skin": [{"bones": [0], "weights": [1], "max_distance": 0.5}] * 4})
        joints.append({"type": "ball", "b": "arm", "cone": 1, "twist": [-1, 1]})
        joints.append({"type": "six_axis", "b": "arm", "linear": ["locked", "free", {"limits": [0, 1]}],
                       "angular": ["free", "free", {"stiffness": 1, "rest_angle": 0.1}]})
    return scene
