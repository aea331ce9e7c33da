// What the importer uses of Draco's decoder, which comes without types.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  interface Mesh {
    num_points(): number;
    num_faces(): number;
  }

  interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, size: number, mesh: Mesh): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: Mesh, id: number): object;
    GetAttributeDataArrayForAllPoints(mesh: Mesh, attribute: object, type: number, size: number, at: number): boolean;
    GetTrianglesUInt32Array(mesh: Mesh, size: number, at: number): boolean;
  }

  export interface Draco {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    DT_FLOAT32: number;
    HEAPU8: Uint8Array;
    _malloc(size: number): number;
    _free(address: number): void;
    getPointer(object: object): number;
    destroy(object: object): void;
  }

  export default function start(options: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Draco>;
}
