// The entry "shapes": the code of chains, meshes, heightfields, compounds, scaling, and what a shape is made of.
import { want } from "./wire.js";

want("shapes", new URL("./shapes.wasm", import.meta.url), new URL("./shapes-collision.wasm", import.meta.url));
