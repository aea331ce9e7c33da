// The entry "destruction": slicing and shattering bodies, and terrain that can be dug and built.
export * from "./destruction-api.js";
