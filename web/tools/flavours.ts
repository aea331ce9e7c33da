// The ways in which an entry can come by its WebAssembly. `exports` in package.json picks one for each tool.

export interface Flavour {
  /** What an entry needs before `place` can be used. */
  prelude(files: readonly string[]): string;
  /** An expression for the `Place` of src/wire/loader.ts. */
  place(file: string, index: number): string;
}

/** Beside the script, where Vite, webpack, Node and a plain server find them. */
export const beside: Flavour = {
  prelude: () => "",
  place: (file) => `new URL("./${file}.wasm", import.meta.url)`,
};

/** Inside the script, for bundlers that copy no files and for a game in one HTML file. */
export const inline: Flavour = {
  prelude: (files) => files.map((file, index) => `import file${index} from "./${file}.wasm";`).join("\n"),
  place: (_file, index) => `() => fromBase64(file${index})`,
};

/** For `require`. Jest's modules have neither `import.meta` nor Node's own `process`. */
export const required = (dimension: string): Flavour => ({
  prelude: () => "",
  place: (file) => `() => readPackaged("${dimension}/${file}.wasm")`,
});

/** The start of each CommonJS file. Under jsdom these two classes are not global. */
export const requiredBanner = `const { TextDecoder, TextEncoder } = require("util");
const readPackaged = (name) => require("fs").readFileSync(require("path").join(__dirname, "../..", name));`;

/** For a script tag. A page from `file://` may fetch nothing, but may load a script, which is `asScript`. */
export const tagged: Flavour = {
  prelude: () => `
    const folder = document.currentScript.src;
    const viaScript = (url) => new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: url + ".js" });
      script.onload = () => resolve(fromBase64(script.dataset.bytes));
      script.onerror = () => reject(new Error("cannot load " + script.src));
      document.head.append(script);
    });
    const place = (url) => (url.protocol === "file:" ? () => viaScript(url) : url);`,
  place: (file) => `place(new URL("./${file}.wasm", folder))`,
};

export const asScript = (bytes: Buffer): string =>
  `document.currentScript.dataset.bytes="${bytes.toString("base64")}";\n`;
