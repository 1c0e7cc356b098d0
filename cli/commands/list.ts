import type { Command } from "commander";
import type { BatchJson } from "../../adapters/http/routes/desk.ts";
import type { HoldJson, ItemJson } from "../../adapters/http/shapes.ts";
import { type DeskFilter, FILTERS } from "../../src/desk/filter.ts";
import { shorten } from "../../src/text/shorten.ts";
import { itemPath, request } from "../service/client.ts";
import { type Lines, type Output, prefixed, print } from "../terminal/print.ts";

type Page = { items: ItemJson[]; total: number };
type ListOptions = Output &
  DeskFilter & { all?: boolean; limit: string; search?: string };

function linesOfRow(item: ItemJson): Lines {
  const row = (label: string, text: string) => `${label.padEnd(18)}  ${text}`;
  const isHeld = item.status === "pending_approval";
  const from = isHeld
    ? `held for ${item.agent}`
    : `from ${item.source ?? item.agent}`;
  const score = item.score > 0 ? `score ${item.score.toFixed(1)}` : "";
  const options = !item.choice && item.options;
  return [
    row(item.id, shorten(item.title, 200)),
    item.type === "call" && item.detail && row("", item.detail),
    row(score, `${item.why} · ${from}`),
    options && row("options", shorten(options.join(" | "), 200)),
  ];
}

function linesOfDesk({ items, total }: Page): Lines {
  const hasUrgent = items[0]?.now;
  const rows = items.map((item, index) => {
    const startsGroup = hasUrgent && item.now !== items[index - 1]?.now;
    const heading = item.now ? "Now:" : "Then:";
    return [index > 0 && "", startsGroup && heading, linesOfRow(item)];
  });
  const more = total - items.length;
  return [rows, more > 0 && ["", `and ${more} more (--limit shows them)`]];
}

const quoted = (text: string) => prefixed("  │ ", text.split(/\r?\n/));

function linesOfFinding(item: ItemJson): Lines {
  const { detail, url, options, choice, note } = item;
  const until = item.deferred_until ? ` until ${item.deferred_until}` : "";
  const status = `Status: ${item.status}${until}${item.withdrawn ? ", and no longer asked" : ""}`;
  return [
    item.title,
    `${item.why} · from ${item.source}`,
    detail ? quoted(detail) : [],
    url ? `  ${url}` : [],
    options?.map((one) => `  ${one === choice ? "Chosen" : "Option"}: ${one}`),
    note?.includes("\n")
      ? [`${status}, with the note:`, quoted(note)]
      : `${status}${note ? ` (${note})` : ""}`,
  ];
}

function nextSteps({ look, unmarked_look, shown, marked }: BatchJson): string {
  if (!look) return "";
  const all = `exactly the ${shown} shown${marked > 0 ? `, ${marked} of them with ⚠` : ""}`;
  const unmarked = unmarked_look
    ? `To approve the ${shown - marked} without ⚠: desk approve ${unmarked_look}\n`
    : "";
  return `\n\n${unmarked}To decide ${all}: desk approve ${look}, or desk deny ${look}`;
}

export function addListCommands(program: Command): void {
  program
    .command("list")
    .description("list what needs you, most urgent first (also plain `desk`)")
    .argument("[words...]", "only items that have all these words")
    .option("--search <words>", "only items that have all these words")
    .option(
      "--kind <kind>",
      "only this kind: call, finding, question, or a finding's own kind",
    )
    .option("--severity <list>", "only these severities, such as P0,P1")
    .option("--agent <name>", "only this agent's calls")
    .option("--source <name>", "only this source's findings")
    .option(
      "--all",
      "also show closed and deferred findings, each call of a batch and, with words or a filter, past calls",
    )
    .option("--limit <count>", "show at most this many items", "50")
    .action(async (words: string[], options: ListOptions) => {
      const query = new URLSearchParams({
        limit: options.limit,
        all: `${!!options.all}`,
        batches: `${!options.json}`,
        now_first: `${!options.json}`,
      });
      const q = [options.search ?? [], words].flat().join(" ");
      const filter = { ...options, q };
      for (const name of FILTERS) {
        const value = filter[name];
        if (value) query.set(name, value);
      }
      const page = await request<Page>("GET", `/v1/desk?${query}`);
      print(options, page, linesOfDesk);
    });

  program
    .command("show")
    .argument("<id>", "the item's id, as `desk` lists it")
    .description("show a call, a batch or a finding in full")
    .action(async (id: string, options: Output) => {
      type Shown = (HoldJson & { card: string }) | ItemJson | BatchJson;
      const item = await request<Shown>("GET", itemPath(id));
      // A card's text is already escaped, and `print` would escape it again.
      if ("card" in item && !options.json)
        console.log(item.card + ("shown" in item ? nextSteps(item) : ""));
      else print(options, item as ItemJson, linesOfFinding);
    });
}
