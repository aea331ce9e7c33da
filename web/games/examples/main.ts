// The gallery's page: joins the menu, the editor and the picture to a run.
/// <reference types="vite/client" />
import { element, setText } from "../common/hud.js";
import { at } from "../common/numbers.js";
import { onDrag } from "../common/pointer.js";
import { type Example, examples } from "./catalog.js";
import { listenToKeys } from "./keys.js";
import type { Spot } from "./messages.js";
import { Run } from "./run.js";

const files = import.meta.glob<string>("./code/*.js", { query: "?raw", import: "default", eager: true });
/** Long enough that a word is not run letter by letter. */
const typingMilliseconds = 300;

function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return found;
}

const canvas = find("canvas", HTMLCanvasElement);
const editor = find("textarea", HTMLTextAreaElement);
const caption = find(".caption", HTMLElement);
const error = find(".error", HTMLElement);
const loading = find(".loading", HTMLElement);
const pad = find(".keys", HTMLElement);
const screen = canvas.getContext("bitmaprenderer");
const readKeys = listenToKeys(pad);
const links = examples.map(({ id, title, dimension }) =>
  Object.assign(element("a", "", find("nav", HTMLElement), `${title} ${dimension}D`), { href: `#${id}` }),
);

/** They last through a look at another example. */
const edits = new Map<Example, string>();
let example = at(examples, 0);
let run: Run | undefined;
let typing = 0;

/** Without its first line, which is for the linter. */
const codeOf = ({ id }: Example): string => files[`./code/${id}.js`]?.replace(/^\/\* global .*\r?\n/, "") ?? "";

function start(): void {
  clearTimeout(typing);
  run?.stop();
  error.textContent = caption.textContent = "";
  loading.hidden = false;
  pad.hidden = !/\bkeys\b/.test(editor.value);
  run = new Run(example.dimension, editor.value, {
    frame: () => ({
      width: canvas.clientWidth,
      height: canvas.clientHeight,
      pixelRatio: Math.min(devicePixelRatio, 2),
      keys: readKeys(),
    }),
    picture(picture, text) {
      loading.hidden = true;
      screen?.transferFromImageBitmap(picture);
      setText(caption, text);
    },
    error(text) {
      loading.hidden = true;
      error.textContent = text;
    },
  });
}

function show(): void {
  example = examples.find(({ id }) => `#${id}` === location.hash) ?? at(examples, 0);
  links.forEach((link, index) => (link.ariaCurrent = examples[index] === example ? "page" : null));
  find(".about", HTMLElement).textContent = example.about;
  editor.value = edits.get(example) ?? codeOf(example);
  screen?.transferFromImageBitmap(null);
  start();
}

editor.oninput = () => {
  edits.set(example, editor.value);
  clearTimeout(typing);
  typing = window.setTimeout(start, typingMilliseconds);
};
find(".run", HTMLElement).onclick = start;
find(".reset", HTMLElement).onclick = () => {
  edits.delete(example);
  show();
};

let pressedAt = { x: 0, y: 0 };
const spotAt = (x: number, y: number): Spot => ({
  x: (2 * x) / canvas.clientWidth - 1,
  y: 1 - (2 * y) / canvas.clientHeight,
});
onDrag(canvas, {
  start({ offsetX: x, offsetY: y }) {
    pressedAt = { x, y };
    run?.send({ type: "press", spot: spotAt(x, y) });
  },
  move: ({ x, y }) => run?.send({ type: "move", spot: spotAt(pressedAt.x + x, pressedAt.y + y) }),
  end: () => run?.send({ type: "release" }),
});

addEventListener("hashchange", show);
show();
