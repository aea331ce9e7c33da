// Firefox and WebKit run the packed package, and get the same bits as Node.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

import { expect, onTestFinished, test } from "vitest";

import { project } from "./support/places.js";
import { node, serve, write } from "./support/projects.js";

const game = `
  async function play(dimension) {
    const tumble = await import("../node_modules/tumble-physics/dist/" + dimension + "/all.js");
    const { init, World, Shape, toBytes, fromBytes, writeScene, loadWorld, SceneFile } = tumble;
    await init();
    const v = (x, y) => ({ x, y, z: 0 });
    const world = new World();
    world.addBody({ type: "static" }).addCollider(Shape.plane());
    world.addCharacter({ position: v(-3, 1), wantedVelocity: v(2, 0) });
    let last = null, touches = 0;
    for (let link = 0; link < 20; link++) {
      const b = world.addBody({ position: v(link, 8) }).addCollider(Shape.box({ x: 0.9, y: 0.3, z: 0.3 })).body;
      world.addJoint({ a: last, b, anchor: v(link - 0.5, 8) });
      last = b;
    }
    world.on("contactBegin", () => touches++);
    for (let step = 0; step < 200; step++) world.step();
    world.restore(fromBytes(toBytes(world.snapshot())));
    const loaded = loadWorld(SceneFile.parse(writeScene(world))).world;
    loaded.step();
    return [world.hash(), loaded.hash(), touches].join();
  }
  const outcome = Promise.all(["2d", "3d"].map(play)).then(String, String);`;

const webkit = (): string =>
  readdirSync("/usr/lib")
    .filter((folder) => folder.endsWith("-linux-gnu"))
    .flatMap((folder) => readdirSync(join("/usr/lib", folder)).map((inner) => join("/usr/lib", folder, inner)))
    .filter((folder) => /webkit2gtk-[\d.]+$/.test(folder) && readdirSync(folder).includes("MiniBrowser"))
    .map((folder) => join(folder, "MiniBrowser"))[0] ?? "MiniBrowser";

/** A new Firefox calls home. With no proxy and no name lookups, it reaches only this machine. */
const offline = Object.entries({
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.proxy.type": 0,
  "datareporting.policy.dataSubmissionEnabled": false,
})
  .map(([name, value]) => `user_pref("${name}", ${value});`)
  .join("\n");

const commands = {
  Firefox: (home: string) => ["firefox-esr", "--headless", "--no-remote", "--profile", home],
  WebKit: () => ["xvfb-run", "-a", webkit()],
};

test.each(Object.entries(commands))(
  "%s",
  async (name, commandOf) => {
    // The page posts its outcome, so that neither browser needs a driver.
    const listener = createServer();
    const told = new Promise((resolve) =>
      listener.on("request", (request, response) => {
        resolve(decodeURIComponent(request.url?.slice(2) ?? ""));
        response.end();
      }),
    );
    await new Promise<void>((resolve) => listener.listen(0, "127.0.0.1", resolve));
    const back = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/?`;
    const folder = write(name, {
      "main.js": `${game} console.log(await outcome);`,
      "index.html": `<script type="module">${game} fetch("${back}" + encodeURIComponent(await outcome), { mode: "no-cors" });</script>`,
    });

    const home = mkdtempSync(join(folder, "home"));
    write(join(name, home.slice(folder.length)), { "user.js": offline });
    const [program = "", ...words] = commandOf(home);
    words.push(`${await serve(project)}/${name}/index.html`);
    const browser = spawn(program, words, { detached: true, stdio: "ignore", env: { ...process.env, HOME: home } });
    const ended = new Promise((_resolve, reject) => {
      browser.on("error", reject).on("exit", (status) => reject(new Error(`${program} ended with ${status}`)));
    });
    onTestFinished(() => {
      if (browser.pid !== undefined && browser.exitCode === null) process.kill(-browser.pid);
      listener.close();
    });
    const expected = node(folder, "main.js");
    expect(expected).toMatch(/^[\d,]+$/);
    expect(await Promise.race([told, ended])).toBe(expected);
  },
  120_000,
);
