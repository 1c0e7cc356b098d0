import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const textOf = (page) => readFileSync(page, "utf8");

/** The page's fenced examples in one language. */
export function examplesIn(page, language) {
  const fence = new RegExp(`^ *\`\`\`${language}\\n(.*?)^ *\`\`\``, "gms");
  return [...textOf(page).matchAll(fence)].map(([, code]) => code);
}
