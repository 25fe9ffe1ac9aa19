// What build.mjs supplies. Bytes are in base64.

declare module "emscripten-module" {
  /** The C functions of wasm/exports.txt, and some of Emscripten's own. A pointer is a number. */
  export interface Runtime {
    [name: `_${string}`]: (...values: (number | bigint)[]) => number;
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    UTF8ToString(pointer: number): string;
    FS: {
      analyzePath(path: string): { exists: boolean };
      chdir(path: string): void;
      chmod(path: string, mode: number): void;
      mkdirTree(path: string): void;
      unlink(path: string): void;
      writeFile(path: string, bytes: Uint8Array): void;
    };
  }
  export default function start(options: {
    stdin(): null;
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Runtime>;
}

// Promise integration, which TypeScript does not declare yet.
declare namespace WebAssembly {
  class Suspending {
    constructor(call: () => Promise<unknown>);
  }
  function promising(call: (pointer: number) => number): (pointer: number) => Promise<number>;
}

declare const GZIPPED_WASM: string;
declare const WORKER_SCRIPT: string;
declare const EXAMPLE_PROFILE: string;
/** The files of sql/, by their names without the suffix. */
declare const READY_QUERIES: Record<string, string>;
