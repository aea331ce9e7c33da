-- Drives the library from LuaJIT, with the headers as they are: luajit ffi_test.lua INCLUDE_FOLDER LIBRARY
local ffi = require("ffi")

for _, name in ipairs({ "runtime", "common", "2d", "3d" }) do
  local text = assert(io.open(arg[1] .. "/tumble/c/" .. name .. ".h")):read("*a")
  ffi.cdef((text:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", "")))
end
local tb = ffi.load(arg[2])
tb.tb_set_error_handler(nil, nil)

for _, prefix in ipairs({ "tb2_", "tb3_" }) do
  local t = setmetatable({}, { __index = function(_, name) return tb[prefix .. name] end })
  local world, options = t.world_create(nil), t.default_body_options()
  options.position.y = 4
  local ball = t.world_add_body(world, options)
  t.body_add_collider(ball, t.shape_ball(0.5), nil)
  options.type, options.position.y = tb.TB_BODY_TYPE_STATIC, 0
  t.body_add_collider(t.world_add_body(world, options), t.shape_plane(), nil)

  local speed
  t.world_on_contact_begin(world, { call = function(_, event) speed = speed or event.approach_speed end }, nil)
  jit.off() -- Compiled code may not be called back.
  for _ = 1, 120 do assert(t.world_step(world) == tb.TB_OK) end
  jit.on()
  assert(math.abs(speed - math.sqrt(2 * 9.81 * 3.5)) < 0.2)
  assert(math.abs(t.world_poses(world, false).items[0].pose.position.y - 0.5) < 0.01)
  tb.tb_release_results()

  t.world_destroy(world)
  assert(t.body_wake(ball) == tb.TB_ERROR_DESTROYED_WORLD)
  assert(ffi.string(tb.tb_last_error_message()):find("destroyed"))
end
