// Meshes that are packed with meshopt or Draco, each through its makers' library.
import startDraco, { type Draco } from "draco3dgltf/draco_decoder_gltf_nodejs.js";
import { MeshoptDecoder } from "meshoptimizer/decoder";

import { compileOffered } from "./loader.js";
import { type Answerer, type Answerers, joined, Pending } from "./requests.js";

const modes = ["ATTRIBUTES", "TRIANGLES", "INDICES"];
const filters = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"];

let hasMeshopt = false;
let library: Draco | undefined;

const meshopt: Answerer = (packed, [count = 0, stride = 0, mode = 0, filter = 0]) => {
  if (!hasMeshopt) throw new Pending(MeshoptDecoder.ready.then(() => (hasMeshopt = true)));
  const bytes = new Uint8Array(count * stride);
  try {
    MeshoptDecoder.decodeGltfBuffer(bytes, count, stride, packed, modes[mode] ?? "", filters[filter]);
  } catch (error) {
    throw new Error("the meshopt data is damaged", { cause: error });
  }
  return bytes;
};

/** Most models have no need of it, so it is fetched for the first that does. */
async function loadDraco(): Promise<void> {
  const module = await compileOffered("draco");
  library = await startDraco({
    instantiateWasm(imports, done) {
      void WebAssembly.instantiate(module, imports).then(done);
    },
  });
}

/** Gives the size of the positions, the positions, and the indices. */
const draco: Answerer = (packed, [positionId = 0]) => {
  const heap = library;
  if (!heap) throw new Pending(loadDraco());
  const copied = (size: number, fill: (address: number) => boolean): Uint8Array => {
    const address = heap._malloc(size);
    const bytes = address !== 0 && fill(address) ? heap.HEAPU8.slice(address, address + size) : undefined;
    heap._free(address);
    if (!bytes) throw new Error("the Draco data is damaged: it has no positions or no triangles");
    return bytes;
  };
  const [decoder, mesh] = [new heap.Decoder(), new heap.Mesh()];
  try {
    const status = decoder.DecodeArrayToMesh(packed, packed.length, mesh);
    if (!status.ok()) throw new Error(`the Draco data is damaged: ${status.error_msg()}`);
    const attribute = decoder.GetAttributeByUniqueId(mesh, positionId);
    if (heap.getPointer(attribute) === 0) throw new Error(`the Draco data has no attribute ${positionId}`);
    const [points, faces] = [12 * mesh.num_points(), 12 * mesh.num_faces()];
    return joined([
      new Uint8Array(Uint32Array.of(points).buffer),
      copied(points, (at) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, heap.DT_FLOAT32, points, at)),
      copied(faces, (at) => decoder.GetTrianglesUInt32Array(mesh, faces, at)),
    ]);
  } finally {
    heap.destroy(mesh);
    heap.destroy(decoder);
  }
};

/** @internal */
export const decoders: Answerers = { meshopt, draco };
