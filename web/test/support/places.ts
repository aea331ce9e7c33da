// Where things are for the tests.
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const web = resolve(import.meta.dirname, "../..");
export const checkout = resolve(web, "..");

/** A user's project, in which the packed package is installed. */
export const project = join(tmpdir(), `tumble-project-${createHash("sha256").update(web).digest("hex").slice(0, 8)}`);
export const installed = join(project, "node_modules/tumble-physics");

/** The two `tumble` commands. */
export const nativeCommand = process.env.TUMBLE_COMMAND ?? join(checkout, "build/release/tumble");
export const webCommand = join(project, "node_modules/.bin/tumble");

/** tests/web/snapshot_server.cpp, in the same build as the native command. */
export const snapshotServer = resolve(nativeCommand, "../tests/web/snapshot_server");
