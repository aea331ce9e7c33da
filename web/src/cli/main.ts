// The tumble command under Node.
import { loadEngine } from "./engine.js";
import { Output } from "./files.js";
import { Failure, help, parseFlags } from "./flags.js";
import { importFile } from "./import.js";
import { run } from "./run.js";

try {
  const flags = process.argv[2] === "import" ? "import" : parseFlags(process.argv.slice(2));
  if (flags === "import") await importFile(process.argv.slice(3));
  else if (flags === "help") Output.standard.write(help);
  else if (flags === "version") Output.standard.write(`tumble ${(await loadEngine(2)).version()}`);
  else await run(flags);
} catch (error) {
  const { name, message } = error as Error;
  Output.errors.write(`tumble: ${message}`);
  process.exitCode = error instanceof Failure ? error.status : name === "TumbleError" ? 2 : 1;
}
