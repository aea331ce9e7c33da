// The tumble command under Node.
import { loadEngine } from "./engine.js";
import { Output } from "./files.js";
import { Failure, help, parseFlags } from "./flags.js";
import { run } from "./run.js";

try {
  const flags = parseFlags(process.argv.slice(2));
  if (flags === "help") Output.standard.write(help);
  else if (flags === "version") Output.standard.write(`tumble ${(await loadEngine(2)).version()}`);
  else await run(flags);
} catch (error) {
  const { name, message } = error as Error;
  Output.errors.write(`tumble: ${message}`);
  process.exitCode = error instanceof Failure ? error.status : name === "TumbleError" ? 2 : 1;
}
