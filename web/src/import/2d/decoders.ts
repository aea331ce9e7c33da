// XML and compressed cells, each through its library.
import { parseXml, XmlElement, XmlError, XmlText } from "@rgrove/parse-xml";
import { Decompress } from "fzstd";
import { Inflate } from "pako";

import { type Answerer, type Answerers, decoder, joined } from "./requests.js";
import { encoder } from "./wire.js";

class TooMuch extends Error {}

/** Memory follows what the data truly holds, and stops at the limit. */
const bounded =
  (unpack: (packed: Uint8Array, keep: (piece: Uint8Array) => void) => void): Answerer =>
  (packed, [limit = 0]) => {
    const pieces: Uint8Array[] = [];
    let size = 0;
    try {
      unpack(packed, (piece) => {
        if ((size += piece.length) > limit) throw new TooMuch();
        pieces.push(piece.slice());
      });
    } catch (error) {
      const cause =
        error instanceof TooMuch
          ? `holds more than the ${limit} bytes that it should`
          : `is damaged: ${(error as Error).message}`;
      throw new Error(`the compressed data ${cause}`, { cause: error });
    }
    return joined(pieces);
  };

type Tree = [offset: number, tag: string, text: string, attributes: Record<string, string>, ...children: Tree[]];

const xml: Answerer = (bytes, [deepest = 0]) => {
  const text = decoder.decode(bytes);
  let [place, offset] = [0, 0];
  const convert = (element: XmlElement, depth: number): Tree => {
    if (depth === deepest) throw new RangeError();
    // The importer counts bytes, and the elements come in the order of the text.
    offset += encoder.encode(text.slice(place, (place = element.start))).length;
    const tree: Tree = [offset, element.name, "", element.attributes];
    const holdsCells = element.name === "data" || element.name === "chunk";
    for (const child of element.children) {
      if (child instanceof XmlText && child.text.trim()) tree[2] += child.text;
      if (!(child instanceof XmlElement)) continue;
      if (holdsCells && child.name === "tile") tree[2] += `${child.attributes.gid ?? 0},`;
      else tree.push(convert(child, depth + 1));
    }
    return tree;
  };
  try {
    const { root } = parseXml(text, { includeOffsets: true, ignoreUndefinedEntities: true });
    return JSON.stringify(convert(root as XmlElement, 0));
  } catch (error) {
    const cause =
      error instanceof XmlError
        ? `line ${error.line}, column ${error.column}: not valid XML: ${error.message.replace(/ \(line [^]*/, "")}`
        : `nested deeper than the limit of ${deepest}`;
    throw new Error(cause, { cause: error });
  }
};

/** @internal */
export const decoders: Answerers = {
  xml,
  deflate: bounded((packed, keep) => {
    const stream = new Inflate();
    stream.onData = keep;
    if (!stream.push(packed, true)) throw new Error(stream.msg);
  }),
  zstd: bounded((packed, keep) => {
    new Decompress(keep).push(packed, true);
  }),
};
