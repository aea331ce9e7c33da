import { Canvas } from "@react-three/fiber";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Physics } from "tumble-physics/react";

import { Level } from "./level.js";

createRoot(document.body).render(
  <StrictMode>
    <Canvas camera={{ position: [6, 5, 8] }}>
      <Physics>
        <Level />
      </Physics>
    </Canvas>
  </StrictMode>,
);
