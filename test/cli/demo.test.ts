import { expect, test } from "vitest";
import { folderFor } from "./init/folder.ts";

test("the demo fills a fresh desk once however often it runs, and clears away", async () => {
  const folder = await folderFor();
  await folder.start();
  const listed = async () =>
    JSON.parse((await folder.desk(["list", "--json"])).stdout).items;
  const { stdout } = await folder.desk(["demo"]);
  expect(stdout).toMatch(/gmail.search_threads +allowed/);
  expect(stdout).toContain(`${folder.url}/calls/c_`);
  await folder.desk(["demo"]);
  expect((await listed()).map(({ type }) => type).sort()).toEqual([
    ...Array(3).fill("call"),
    ...Array(3).fill("finding"),
  ]);
  await folder.desk(["demo", "--clear"]);
  expect(await listed()).toEqual([]);
});
