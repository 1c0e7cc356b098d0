// Lets Node 20 run the TypeScript sources as they are, and the model drive another checkout's.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { transformSync } from "rolldown/utils";

const PRODUCT_FILE = new URL("product.ts", import.meta.url).href;
let parentOfProduct = PRODUCT_FILE;

export function initialize({ checkout }) {
  if (checkout) parentOfProduct = `${checkout}/test/model/product.ts`;
}

export function resolve(specifier, context, next) {
  const isProduct =
    context.parentURL === PRODUCT_FILE && specifier.startsWith("../");
  const parentURL = isProduct ? parentOfProduct : context.parentURL;
  return next(specifier, { ...context, parentURL });
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const path = fileURLToPath(url);
  const { code, errors } = transformSync(path, await readFile(path, "utf8"));
  if (errors.length > 0) throw errors[0];
  return { format: "module", source: code, shortCircuit: true };
}
