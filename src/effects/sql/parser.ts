import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** What is used of the Emscripten module in libpg-query. */
interface Instance {
  _malloc(size: number): number;
  _free(pointer: number): void;
  _wasm_parse_query_raw(text: number): number;
  _wasm_free_parse_result(result: number): void;
  getValue(pointer: number, type: "i32"): number;
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, pointer: number, size: number): void;
  UTF8ToString(pointer: number): string;
}

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** Where the tree and the error are in the C struct PgQueryParseResult. */
const TREE_OFFSET = 0;
const ERROR_OFFSET = 8;

let compiledWasm: object | undefined;
let instance: Instance | undefined;

/**
 * The package's entry point starts its WASM on import, and asynchronously. A verdict is
 * synchronous and most never meet SQL, so this starts the module beneath it on first use.
 * That module is not a public interface, which is why package.json pins the version.
 */
function start(): Instance {
  const require = createRequire(import.meta.url);
  compiledWasm ??= new WebAssembly.Module(
    readFileSync(require.resolve("libpg-query/wasm/libpg-query.wasm")),
  );
  const started = { compiledWasm };
  // It fills in its argument at once. A failure shows in the first call on it.
  require("libpg-query/wasm/libpg-query.js")(started).catch(() => {});
  return started as unknown as Instance;
}

function treeAsJson(pg: Instance, sql: string): string | undefined {
  const size = pg.lengthBytesUTF8(sql) + 1;
  const text = pg._malloc(size);
  pg.stringToUTF8(sql, text, size);
  const result = pg._wasm_parse_query_raw(text);
  const json = pg.getValue(result + ERROR_OFFSET, "i32")
    ? undefined
    : pg.UTF8ToString(pg.getValue(result + TREE_OFFSET, "i32"));
  pg._wasm_free_parse_result(result);
  pg._free(text);
  return json;
}

/** PostgreSQL's tree for the text, or nothing if it does not accept it. */
export function parseSql(sql: string): object | undefined {
  // C would stop reading at a NUL, and the encoder at half a surrogate pair.
  if (/[\0\p{Surrogate}]/u.test(sql)) return undefined;
  try {
    instance ??= start();
    const json = treeAsJson(instance, sql);
    return json ? JSON.parse(json) : undefined;
  } catch {
    // Very deep nesting overflows the stack, and leaves the instance corrupt.
    instance = undefined;
    return undefined;
  }
}
