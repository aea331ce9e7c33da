// The entry "all": the main one, with the code of every call that it has.
import "./contents.js";
import "./decompose.js";
import "./queries.js";
import "./snapshots.js";

export * from "./index.js";
