// Rapier's newest 2D build, which is later than that with SIMD.
import { startRapier } from "../rapier.js";
import { run, unsupported } from "../runner.js";

await run((settings) =>
  settings.dimensions === 2 ? startRapier("@dimforge/rapier2d-compat", settings) : unsupported("3D"),
);
