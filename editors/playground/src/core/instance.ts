// One instance of the WebAssembly module. It runs in a Worker, and in Node for the build and the tests.

import type { CoreRequest, CoreResponse } from "./protocol";

interface CoreExports {
  memory: WebAssembly.Memory;
  loopdsl_resize_buffer(byteCount: number): number;
  loopdsl_handle_request(): number;
}

const STACK_OVERFLOW_MESSAGE =
  "The program recurses deeper than this browser's stack allows. If it is meant to, use the command line.";

/** Gives the module a clock, with which QuickJS seeds its hash tables, and no other access to the page. */
function createImports(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = { env: { __rquickjs_host_now_us: () => Date.now() * 1000 } };
  // A dependency of oxc links wasm-bindgen, whose imports must exist although nothing calls them.
  for (const { module: namespace, name } of WebAssembly.Module.imports(module)) {
    (imports[namespace] ??= {})[name] ??= () => {
      throw new Error(`the import ${name} is not provided`);
    };
  }
  return imports;
}

export class CoreInstance {
  private readonly exports: CoreExports;

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module, createImports(module)).exports as unknown as CoreExports;
  }

  handleRequest(request: CoreRequest): CoreResponse {
    try {
      const requestBytes = new TextEncoder().encode(JSON.stringify(request));
      this.resizeBuffer(requestBytes.length).set(requestBytes);
      const responseBytes = this.resizeBuffer(this.exports.loopdsl_handle_request());
      return JSON.parse(new TextDecoder().decode(responseBytes)) as CoreResponse;
    } catch (error) {
      // Chromium and Safari throw a RangeError for a stack overflow, and Firefox an InternalError.
      const isStackOverflow = /^(RangeError: Maximum call stack|InternalError)/.test(String(error));
      const message = isStackOverflow ? STACK_OVERFLOW_MESSAGE : `The engine crashed (${String(error)}).`;
      return { error: message, isFatal: true };
    }
  }

  private resizeBuffer(byteCount: number): Uint8Array {
    // The call may grow the memory, which replaces `memory.buffer`. Its result arrives as a signed integer.
    const address = this.exports.loopdsl_resize_buffer(byteCount) >>> 0;
    return new Uint8Array(this.exports.memory.buffer, address, byteCount);
  }
}
