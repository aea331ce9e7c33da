#!/usr/bin/env node
// `tumble run` under Node, on the WebAssembly of this package.
import "../dist/cli.js";
