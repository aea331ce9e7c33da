// What the games keep on their bodies. They are compiled as one program, so each has a key of its own.
import type { Apple } from "./archery/game.js";
import type { Fruit } from "./fruit/game.js";
import type { Piece } from "./slingshot/game.js";

declare module "tumble-physics/2d" {
  interface UserData {
    body: { fruit?: Fruit; piece?: Piece };
  }
}

declare module "tumble-physics/3d" {
  interface UserData {
    body: { apple?: Apple };
  }
}
