import { strictEqual } from "node:assert";
import { figure, inParallel, inTurn, report, timed } from "./rig/measure.mjs";
import { startDesk } from "./rig/service.mjs";

const RUN = 10_000;
const KINDS = ["irreversible", "due_date", undefined];
const LEDGER = "desk:ledger";

function runOf(source, detail = "") {
  const findings = Array.from({ length: RUN }, (_, n) => ({
    title: `${n % 5 ? "Stale page" : "Old token"} ${n} in ${source}`,
    severity: `P${1 + (n % 3)}`,
    kind: KINDS[n % 7],
    detail,
  }));
  return { findings };
}

async function send(desk, source, run) {
  const api = desk.service.api(desk.agent);
  const { status } = await api.put(`/v1/sources/${source}/findings`, run);
  strictEqual(status, 200);
}

async function deskWith(open, pastRuns = 0) {
  const desk = await startDesk({ args: ["--only", "api"] });
  // Each of these runs rewords every finding, and so adds an event for each.
  for (let n = 0; n < pastRuns; n++)
    await send(desk, "s0", runOf("s0", `Run ${n}`));
  for (let n = 0; n < open / RUN; n++)
    await send(desk, `s${n}`, runOf(`s${n}`));
  return desk;
}

/** Milliseconds for one reading of the top 20. */
const topOf = (desk, total) => async () => {
  const api = desk.service.api(desk.lead);
  const read = async () => {
    const { body } = await api.get("/v1/desk?limit=20");
    strictEqual(body.total, total);
  };
  return (await timed(() => inParallel(200, 1, read))) / 200;
};

/** Milliseconds for one reading with these parameters. */
const readingOf = (desk, query) => async () => {
  const api = desk.service.api(desk.lead);
  const read = async () => {
    const { body } = await api.get(`/v1/desk?limit=20&${query}`);
    strictEqual(body.items.length, 20);
  };
  return (await timed(() => inParallel(20, 1, read))) / 20;
};

async function reportSearch(desk, plain) {
  const api = desk.service.api(desk.lead);
  const first = await timed(() => api.get("/v1/desk?q=token"));
  const ms = await inTurn(
    {
      search: readingOf(desk, "q=old+token&severity=P1"),
      now: readingOf(desk, "now_first=true"),
    },
    5,
  );
  report("search of 100,000 findings over their top 20", ms.search / plain, {
    atMost: 30,
    from: `${figure(ms.search)} and ${figure(plain)} ms; a process's first search took ${figure(first)} ms`,
  });
  report("top 20 of 100,000 with Now first over without", ms.now / plain, {
    atMost: 2,
    from: `${figure(ms.now)} and ${figure(plain)} ms`,
  });
}

export async function run() {
  const desks = [];
  try {
    desks.push(await deskWith(RUN));
    desks.push(await deskWith(10 * RUN));
    desks.push(await deskWith(RUN, 100));
    const [small, large, old] = desks;
    const ms = await inTurn(
      {
        small: topOf(small, RUN),
        large: topOf(large, 10 * RUN),
        old: topOf(old, RUN),
      },
      15,
    );
    report("top 20 of 100,000 findings over 10,000", ms.large / ms.small, {
      atMost: 2,
      from: `${figure(ms.large)} and ${figure(ms.small)} ms`,
    });
    await reportSearch(large, ms.large);
    const past = figure(await old.redis.xlen(LEDGER));
    report(`top 20 with ${past} past events over none`, ms.old / ms.small, {
      atMost: 1.2,
      from: `${figure(ms.old)} and ${figure(ms.small)} ms`,
    });

    const before = await small.redis.xlen(LEDGER);
    await inParallel(100, 1, () => send(small, "s0", runOf("s0")));
    const added = (await small.redis.xlen(LEDGER)) - before;
    report("events added by 100 repeats of a run of 10,000", added, {
      atMost: 0,
    });
  } finally {
    for (const desk of desks) await desk.close();
  }
}
