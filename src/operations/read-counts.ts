// Totals for the whole team, from the indexes alone. They name nobody, so they check no authority.
import { nameOfShelf, shelvesAmong } from "../desk/shelves.ts";
import { holdsOf } from "../ledger/views.ts";
import type { Desk } from "./desk.ts";

async function total(sizes: Promise<number>[]): Promise<number> {
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

export async function countOpenHolds({ ledger }: Desk) {
  const names = await ledger.indexNames();
  const ofAgents = names.filter((name) => name.startsWith(holdsOf("")));
  const [pending, approved] = await Promise.all([
    total(ofAgents.map((name) => ledger.count(name, 1))),
    total(ofAgents.map((name) => ledger.count(name, 0, 0))),
  ]);
  return { pending, approved };
}

export async function countFindings({ ledger }: Desk) {
  const shelves = shelvesAmong(await ledger.indexNames());
  const count = (state: string) =>
    total(
      shelves
        .filter((shelf) => shelf.state === state)
        .map((shelf) => ledger.count(nameOfShelf(shelf))),
    );
  const [pressing, other] = await Promise.all([
    count("pressing"),
    count("open"),
  ]);
  return { pressing, other };
}
