import { describe, expect, test } from "vitest";
import { findingId } from "../../src/findings/finding.ts";
import { lastRuns } from "../../src/operations/findings/owners.ts";
import {
  listOwnSources,
  readReported,
  readSource,
} from "../../src/operations/findings/sources.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { useDesks } from "../support/desk.ts";

const useDesk = useDesks();
const NOT_FOUND = { code: "not_found" };
const FORBIDDEN = { code: "forbidden" };

async function freshDesk() {
  const made = await useDesk();
  const { desk } = made;
  return {
    ...made,
    hookOf: (person?) =>
      made.tokenOf({ kind: "agent", name: "claude-code", for: person }),
    titles: async (as, source = "audit") =>
      (await readSource(desk, as, source)).map(({ report }) => report.title),
    /** Stores a source under the agent's name alone. `audiences` has each finding's `for`, by its title. */
    async storeByName(source, audiences) {
      await desk.ledger.transact(async (tx) => {
        const at = desk.now();
        const owner = "agent:claude-code";
        tx.emit({ type: "source.claimed", at, source, owner });
        for (const [key, audience] of Object.entries(audiences)) {
          tx.emit({
            type: "finding.reported",
            ...{ at, seenAt: at, source, key, finding: findingId(source, key) },
            report: { title: key, severity: "P3", for: audience },
          });
        }
        tx.put(lastRuns, source, { ranAt: at, reports: 1 });
      });
      made.pass(MINUTE);
    },
  };
}

test.each([
  ["dev", "cfo"],
  ["dev", undefined],
  [undefined, "dev"],
])(
  "a source of the agent for %s is not listed, read or cleared by its namesake for %s",
  async (person, colleague) => {
    const { desk, hookOf, report, titles } = await freshDesk();
    const [own, other] = [await hookOf(person), await hookOf(colleague)];
    const { ids } = await report([{ title: "Mine" }], { as: own });
    expect((await listOwnSources(desk, other)).sources).toEqual([]);
    await expect(titles(other)).rejects.toMatchObject(NOT_FOUND);
    await expect(
      readReported(desk, other, "audit", ids[0]),
    ).rejects.toMatchObject(NOT_FOUND);
    await expect(report([], { as: other })).rejects.toMatchObject(FORBIDDEN);
    expect(await titles(await hookOf(person))).toEqual(["Mine"]);
  },
);

test("each colleague's agent has default sources of its own, even if another took the name", async () => {
  const { desk, hookOf, report } = await freshDesk();
  const [dev, cfo] = [await hookOf("dev"), await hookOf("cfo")];
  expect(await listOwnSources(desk, dev)).toMatchObject({
    own: "claude-code.dev",
    questions: "questions-claude-code.dev",
  });
  await report([], { as: dev, source: "claude-code.cfo" });
  const { own } = await listOwnSources(desk, cfo);
  await report([], { as: cfo, source: own });
  expect((await listOwnSources(desk, cfo)).own).toBe("claude-code.cfo-2");
});

describe("a source that is stored under the agent's name alone", () => {
  test("stays with its only user, and no later colleague gets it", async () => {
    const { desk, hookOf, report, titles, storeByName } = await freshDesk();
    const dev = await hookOf("dev");
    const source = "claude-code";
    await storeByName(source, { Old: ["cfo"] });
    const cfo = await hookOf("cfo");
    await expect(titles(cfo, source)).rejects.toMatchObject(NOT_FOUND);
    await expect(report([], { as: cfo, source })).rejects.toMatchObject(
      FORBIDDEN,
    );
    expect((await listOwnSources(desk, dev)).own).toBe(source);
    expect(await titles(dev, source)).toEqual(["Old"]);
    await report([{ title: "New", for: ["cfo"] }], { as: dev, source });
    expect(await titles(dev, source)).toEqual(["New"]);
    await expect(titles(cfo, source)).rejects.toMatchObject(NOT_FOUND);
  });

  test("goes to the colleague whom its findings are for", async () => {
    const { hookOf, report, titles, storeByName } = await freshDesk();
    const [dev, cfo] = [await hookOf("dev"), await hookOf("cfo")];
    await storeByName("audit", { Old: ["cfo", "managers"] });
    await expect(report([], { as: dev })).rejects.toMatchObject(FORBIDDEN);
    await report([{ title: "New" }], { as: cfo });
    expect(await titles(cfo)).toEqual(["New"]);
  });

  test("shows each of two users their own findings, and lets neither clear the other's", async () => {
    const { desk, hookOf, report, titles, storeByName } = await freshDesk();
    const [dev, cfo] = [await hookOf("dev"), await hookOf("cfo")];
    const source = "questions-claude-code";
    await storeByName(source, {
      "Dev's": ["dev", "managers"],
      "Cfo's": ["cfo", "managers"],
      "Anybody's": ["oncall"],
    });
    expect(await titles(dev, source)).toEqual(["Dev's"]);
    expect(await titles(cfo, source)).toEqual(["Cfo's"]);
    await expect(
      readReported(desk, dev, source, findingId(source, "Cfo's")),
    ).rejects.toMatchObject(NOT_FOUND);
    await expect(report([], { as: dev, source })).rejects.toMatchObject(
      FORBIDDEN,
    );
    expect((await listOwnSources(desk, dev)).questions).toBe(`${source}.dev`);
  });
});
