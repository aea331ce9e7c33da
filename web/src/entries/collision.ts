// The entry "collision": shapes, queries and overlap events, with no dynamics.
export * from "./core.js";
