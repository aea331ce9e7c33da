// The entry "portable": snapshots as bytes for another machine, and finding where two differ.
export * from "./portable-api.js";
