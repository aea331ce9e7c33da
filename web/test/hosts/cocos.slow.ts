// Cocos's own physics tests on Tumble, and the same scenes on Tumble and on its own back ends.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { expect, test } from "vitest";

import { testPage } from "../support/outcomes.js";
import { cocosBuild, cocosEngine } from "../support/pages.js";
import { installed } from "../support/places.js";
import { write } from "../support/projects.js";

interface Report {
  testResults: {
    message: string;
    assertionResults: { fullName: string; status: string; failureMessages: string[] }[];
  }[];
}

/** The tests run on every back end that is registered when they are loaded. */
function runOwnTests(engine: string): Report {
  const from = (name: string): string => JSON.stringify(join(engine, name));
  const folder = write("cocos", {
    "register.cjs": `
      const parts = [${["base", "2d", "physics-framework", "physics-2d-framework"].map((name) => from(`exports/${name}`)).join()}];
      const cc = Object.assign({}, ...parts.map((part) => require(part)));
      jest.doMock("cc", () => cc, { virtual: true });
      for (const host of ["cocos", "cocos-2d"]) require("tumble-physics/" + host).register();
      beforeAll(() => Promise.all(["2d", "3d"].map((entry) => require(${JSON.stringify(installed)} + "/dist/cjs/" + entry).init())));`,
    "jest.config.cjs": `
      const own = require(${from("jest.config.js")});
      module.exports = {
        ...own,
        rootDir: ${from(".")},
        setupFilesAfterEnv: [...own.setupFilesAfterEnv, __dirname + "/register.cjs"],
        transformIgnorePatterns: [...own.transformIgnorePatterns, __dirname],
        modulePaths: [${JSON.stringify(join(installed, ".."))}],
      };`,
  });
  const words = ["tests/physics", "-i", "--json", "--silent", "--config", join(folder, "jest.config.cjs")];
  try {
    return JSON.parse(
      execFileSync(join(engine, "node_modules/.bin/jest"), words, { cwd: engine, encoding: "utf8", stdio: "pipe" }),
    ) as Report;
  } catch (error) {
    return JSON.parse((error as { stdout: string }).stdout) as Report;
  }
}

test.skipIf(!cocosEngine)("Tumble passes all that Bullet, cannon.js or Box2D does", () => {
  const { testResults } = runOwnTests(cocosEngine ?? "");
  expect(testResults.flatMap(({ message, assertionResults }) => (assertionResults.length > 0 ? [] : message))).toEqual(
    [],
  );
  const results = testResults.flatMap(({ assertionResults }) => assertionResults);
  const peers = /bullet|cannon\.js|box2d$/;
  const passed = results.filter(({ fullName, status }) => status === "passed" && peers.test(fullName));
  const wanted = [...new Set(passed.map(({ fullName }) => fullName.replace(peers, "tumble")))];
  const outcomeOf = (name: string): string[] | undefined =>
    results.find(({ fullName }) => fullName === name)?.failureMessages;
  wanted.push(...["Event", "Raycast", "Sweep", "Filtering"].map((name) => `Backend: tumble-collision ${name}`));
  expect(wanted.length).toBeGreaterThan(10);
  expect(wanted.map((name) => [name, outcomeOf(name)])).toEqual(wanted.map((name) => [name, []]));
  console.log(`Tumble passes these ${wanted.length} of Cocos's tests.`);
});

if (cocosBuild) {
  await testPage("cocos.ts", "bullet");
  await testPage("cocos-2d.ts", "box2d");
}
