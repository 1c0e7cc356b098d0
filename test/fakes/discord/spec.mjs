import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Violation } from "../rejection.mjs";
import { specFile } from "../specs.mjs";

const FILE = specFile("discord-api-spec/openapi.json");

/** Without Discord's OpenAPI file, only the fake's own checks run. */
export const hasSpec = FILE !== undefined;

let loaded;

function load() {
  const Ajv = createRequire(import.meta.url)("ajv/dist/2020.js");
  const spec = JSON.parse(readFileSync(FILE, "utf8"));
  const ajv = new Ajv({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    inlineRefs: false,
    code: { optimize: false },
  });
  return { spec, ajv: ajv.addSchema(spec, "discord") };
}

/** Ajv keeps what it has compiled, so each route costs once in a process. */
export function validatorFor(method) {
  if (!hasSpec) return undefined;
  loaded ??= load();
  const [verb, path] = method.split(" ");
  const operation = loaded.spec.paths[path]?.[verb.toLowerCase()];
  if (!operation?.requestBody) return undefined;
  const route = encodeURIComponent(path.replaceAll("/", "~1"));
  return loaded.ajv.getSchema(
    `discord#/paths/${route}/${verb.toLowerCase()}/requestBody/content/application~1json/schema`,
  );
}

export function checkAgainstSpec({ method, verb, body }) {
  const validate = verb === "GET" ? undefined : validatorFor(method);
  if (!validate || validate(body)) return;
  // Of the errors from every branch of a union, the deepest says most.
  const depth = (error) => error.instancePath.split("/").length;
  const deepest = Math.max(...validate.errors.map(depth));
  const reasons = validate.errors
    .filter((error) => depth(error) === deepest)
    .map((error) => `${error.instancePath} ${error.message}`);
  throw new Violation(50035, [...new Set(reasons)].slice(0, 5).join("; "));
}
