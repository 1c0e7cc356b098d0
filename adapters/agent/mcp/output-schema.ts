// Clients check a result's `structuredContent` against the tool's `outputSchema`, which often allows
// no field but its own. An approver's note has to fit there too.
import { type Fields, fieldsOf } from "./messages.ts";

const NOTE_PROPERTY = {
  type: "string",
  description: "What the person who approved this call changed or wrote.",
};

/** With any of these, declaring a property is not enough to make it valid. */
const FURTHER_CONSTRAINTS =
  /^(\$ref|\$dynamicRef|allOf|anyOf|oneOf|not|if|const|enum|maxProperties|propertyNames|patternProperties|dependencies|dependentSchemas)$/;
const PLAIN_STRING_KEYWORDS = /^(type|title|description)$/;

/** Where a note can go: in a `desk_note` field, after the text in `content`, or nowhere. */
export function roomIn(outputSchema: unknown): "field" | "text" | "none" {
  if (outputSchema == null) return "field";
  const schema = fieldsOf(outputSchema);
  if (Object.keys(schema).some((key) => FURTHER_CONSTRAINTS.test(key))) {
    return "none";
  }
  const properties = fieldsOf(schema.properties);
  if (!isClosed(schema) || Object.keys(properties).join() !== "content") {
    return "field";
  }
  // The reference servers repeat a result's own content in this shape, and are listed as they are.
  const content = fieldsOf(properties.content);
  if (content.type === "array") return "none";
  const isPlainText =
    content.type === "string" &&
    Object.keys(content).every((key) => PLAIN_STRING_KEYWORDS.test(key));
  return isPlainText ? "text" : "field";
}

function isClosed({ additionalProperties, unevaluatedProperties }: Fields) {
  const others = additionalProperties ?? unevaluatedProperties ?? true;
  return others !== true && JSON.stringify(others) !== "{}";
}

/** The schema with a `desk_note` field, if it needs one. */
export function widened(outputSchema: unknown): Fields | undefined {
  const schema = fieldsOf(outputSchema);
  if (!isClosed(schema) || roomIn(schema) !== "field") return undefined;
  const properties = {
    ...fieldsOf(schema.properties),
    desk_note: NOTE_PROPERTY,
  };
  return { ...schema, properties };
}
