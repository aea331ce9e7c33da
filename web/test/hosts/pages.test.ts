// React Three Fiber and Phaser, in a real browser.
import { testPage } from "../support/outcomes.js";

await testPage("react.tsx", "rapier");
await testPage("phaser.ts");
