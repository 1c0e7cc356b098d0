// Data as lines of text, one for each thing that a program could rely on.

/** The fields of a JSON Schema, with their types and fixed values. */
export function schemaLines(schema, path = "") {
  const { anyOf, oneOf, properties = {}, items, type = [] } = schema;
  const values = schema.enum ?? ("const" in schema ? [schema.const] : []);
  return [
    ...(path ? [type].flat().map((name) => `${path}: ${name}`) : []),
    ...values.map((value) => `${path} = ${value}`),
    ...(anyOf ?? oneOf ?? []).flatMap((one) => schemaLines(one, path)),
    ...(items ? schemaLines(items, `${path}[]`) : []),
    ...Object.entries(properties).flatMap(([name, field]) =>
      schemaLines(field, path ? `${path}.${name}` : name),
    ),
  ];
}

/** A field that becomes required breaks its callers, so leaving one out is a promise too. */
export function requestLines(schema) {
  const optional = Object.keys(schema.properties ?? {}).filter(
    (name) => !schema.required?.includes(name),
  );
  return [
    ...schemaLines(schema).map((line) => `takes ${line}`),
    ...optional.map((name) => `does without ${name}`),
  ];
}

/** The fields of one real message, for what has no schema. */
export function sampleLines(sample, prefix = "") {
  return Object.entries(sample).flatMap(([name, value]) => {
    if (value === null) return `${prefix}${name}: null`;
    if (typeof value === "object")
      return sampleLines(value, `${prefix}${name}.`);
    return `${prefix}${name}: ${typeof value}`;
  });
}

export const under = (subject, lines) =>
  lines.map((line) => `${subject} ${line}`);
