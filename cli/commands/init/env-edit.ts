import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";

function withVariable(text: string, name: string, value: string): string {
  const line = `${name}=${value}`;
  const existing = new RegExp(
    `^(\\uFEFF?[ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=.*`,
    "gm",
  );
  if (existing.test(text))
    return text.replace(existing, (_, lead) => lead + line);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" || text.endsWith("\n") ? "" : newline;
  return text + gap + line + newline;
}

/** Sets variables in the file, keeps its other lines, and leaves it readable by its owner alone. */
export function saveVariables(
  file: string,
  variables: Record<string, string>,
): void {
  let text = "";
  if (existsSync(file)) {
    chmodSync(file, 0o600);
    text = readFileSync(file, "utf8");
  }
  for (const [name, value] of Object.entries(variables)) {
    text = withVariable(text, name, value);
  }
  writeFileSync(file, text, { mode: 0o600 });
}
