import axe from "axe-core";

/** What axe finds wrong with the page as it stands, a line for each element. */
export async function violationsOf(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
  );
}
