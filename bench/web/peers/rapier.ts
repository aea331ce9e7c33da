// Rapier's newest SIMD builds.
import { startRapier } from "../rapier.js";
import { run } from "../runner.js";

await run((settings) => startRapier(`@dimforge/rapier${settings.dimensions}d-simd-compat`, settings));
