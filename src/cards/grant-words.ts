// Says in plain words what a grant covers, and what still asks.

import { posix } from "node:path";
import { toolOf } from "../calls/call.ts";
import { own } from "../effects/catalogue/entry.ts";
import { describeEffects } from "../effects/effect.ts";
import {
  ACTIONS,
  ANY_REPOSITORY,
  FEATURE_BRANCHES,
  TARGETS,
  type Target,
} from "../effects/targets/target.ts";
import type { CommandKind, OfferView } from "../holds/offer.ts";
import { shorten } from "../text/shorten.ts";
import { code, joined, type Phrase, phrase } from "./message/message.ts";

const LONGEST_NAME = 200;
const name = (text: string) => code(shorten(text, LONGEST_NAME));

interface Sides {
  covers: Phrase;
  /** It happens outside the project that the grant is for. */
  isElsewhere?: boolean;
  stillAsks: string[];
}

/** How each value of a target is brought in. Any other is "with the" and its key. */
const INTRODUCTIONS: Record<string, string> = {
  checkout: "from the checkout",
  host: "on",
  user: "as",
  port: "on port",
  through: "through",
  recipient: "to",
  path: "that change",
  options: "with",
  variables: "with",
};

/** A remote's address is left out, since people know a remote by its name. */
function details({ address: _address, ...target }: Target): Phrase {
  return Object.entries(target).map(
    ([key, value]) =>
      phrase` ${own(INTRODUCTIONS, key) ?? `with the ${key}`} ${code(value)}`,
  );
}

/** A grant covers a call only if its effects are the same, so `git push` does not cover a force-push. */
function effectCondition(effects: string[]): string {
  return effects.includes("unknown")
    ? ` (which ${describeEffects(effects)})`
    : ` (as long as it only ${describeEffects(effects)})`;
}

function pushSides(isLeased: boolean, target: Target): Sides {
  const { remote = "", branch = "", ...rest } = target;
  const isFeature = branch === FEATURE_BRANCHES;
  const pushes = isLeased ? "Pushes, with or without a lease," : "Pushes";
  return {
    covers: phrase`${pushes} to ${isFeature ? branch : code(branch)} of ${code(remote)}${details(rest)}`,
    stillAsks: [
      isLeased ? "force-pushes with no lease" : "force-pushes",
      "tags",
      isFeature ? "main" : "other branches",
    ],
  };
}

function forgeSides(words: string, { repository, ...rest }: Target): Sides {
  if (repository === ANY_REPOSITORY) {
    const covers = phrase`Resolving review threads in any repository${details(rest)}`;
    return { covers, stillAsks: ["comments", "merges"] };
  }
  return {
    covers: [
      words,
      repository && phrase` of ${code(repository)}`,
      details(rest),
    ],
    stillAsks: ["other repositories", "approvals", "merges"],
  };
}

function sidesOf({ name: action, effects, target = {} }: CommandKind): Sides {
  const { folder, host, service, registry, package: runs, ...rest } = target;
  if (folder) {
    return {
      covers: phrase`Edits and commands in ${code(folder)}`,
      isElsewhere: true,
      stillAsks: ["other folders", "deleting there", "secrets"],
    };
  }
  if (host && action === ACTIONS.host) {
    return {
      covers: phrase`Commands and copies on ${code(host)}${details(rest)}`,
      isElsewhere: true,
      stillAsks: [
        "other hosts",
        "deleting data",
        "secrets",
        "changes to the system",
      ],
    };
  }
  const others = details({ ...(host && { host }), ...rest });
  if (service) {
    const covers = phrase`Jobs on ${code(service)}${others}, with their files`;
    return {
      covers,
      isElsewhere: true,
      stillAsks: ["deploys", "deleting", "other services"],
    };
  }
  if (registry && /^\S+ (?:install|update)$/.test(action)) {
    return {
      covers: phrase`${code(action)} of any package from the registry ${code(registry)}${others}`,
      stillAsks: ["other registries", "addresses", "global installs"],
    };
  }
  if (runs) {
    const { package: _package, ...pinned } = target;
    return {
      covers: phrase`Downloading and running ${code(runs)}${details(pinned)}`,
      stillAsks: ["other packages", "options that force or overwrite"],
    };
  }
  const isOnlyShared = `${effects}` === "share";
  const isPush = effects.every((one) => one === "share" || one === "ship");
  if (target.remote && isPush)
    return pushSides(action === ACTIONS.leasedPush, target);
  const words = own(TARGETS.words, action.replace(/^(?:gh|glab) /, ""));
  if (words && isOnlyShared) return forgeSides(words, target);
  return {
    covers: phrase`Runs of ${code(action)}${effectCondition(effects)}${details(target)}`,
    stillAsks: [effects.includes("unknown") ? "other words" : "other targets"],
  };
}

const projectOf = ({ workspace }: OfferView) =>
  workspace &&
  posix
    .basename((workspace.repository ?? workspace.root).replaceAll("\\", "/"))
    .replace(/(?<=.)\.git$/, "");

/** `Force-pushes, tags and main still ask.` */
function stillAsking(items: Phrase[]): Phrase {
  const [first, ...rest] = items;
  const start =
    typeof first === "string"
      ? first.charAt(0).toUpperCase() + first.slice(1)
      : first;
  const last = rest.pop();
  return phrase`${joined([start, ...rest], ", ")}${last && [" and ", last]} still ask.`;
}

/** ` by support for ana as sandbox` */
export function callerOf({ agent, requester, account }: OfferView): Phrase {
  return [
    phrase` by ${name(agent)}`,
    requester !== undefined && phrase` for ${name(requester)}`,
    account !== undefined && phrase` as ${name(account)}`,
  ];
}

/** What a call to a tool must have in common with the approved one, besides its caller. */
export function toolConditions({ offer }: OfferView): Phrase {
  const { same, target = {}, effects, commands } = offer;
  const fixed = [...same, ...Object.entries(target)];
  const values = fixed.map(
    ([path, value]) =>
      phrase`${code(path)} is ${value === FEATURE_BRANCHES ? value : code(value)}`,
  );
  const hasRecipient = fixed.some(([path]) => /(^|\.)to($|\.)/i.test(path));
  return [
    values.length > 0 && phrase` where ${joined(values, " and ")}`,
    values.length === 0 && !commands && ", if they name no target",
    hasRecipient && ", with nobody else copied",
    effects && effectCondition(effects),
  ];
}

/** `calls to gmail.send_email by support where to is a@example.com` */
export function coveredCalls(view: OfferView): Phrase {
  const project = projectOf(view);
  return [
    view.offer.calls === 1 ? "call" : "calls",
    phrase` to ${name(toolOf(view))}${callerOf(view)}`,
    project && phrase` in ${name(project)}`,
    toolConditions(view),
  ];
}

/** The other side of `coveredCalls`. */
export function uncoveredCalls({ offer }: OfferView): Phrase {
  const isFixed =
    offer.same.length + Object.keys(offer.target ?? {}).length > 0;
  return stillAsking([
    isFixed
      ? "calls with other values there"
      : "calls that name a recipient, repository, host or project",
    "other tools",
  ]);
}

/** `Pushes to any feature branch of origin in shop. Force-pushes, tags and main still ask.` */
export function actionSentences(view: OfferView): Phrase {
  const sides = (view.offer.commands ?? []).map(sidesOf);
  const project = projectOf(view);
  const sentences = sides.map(({ covers, isElsewhere }) => [
    covers,
    project && phrase`${isElsewhere && ", for work"} in ${name(project)}`,
    ".",
  ]);
  const stillAsks = new Set(sides.flatMap((one) => one.stillAsks));
  return joined([...sentences, stillAsking([...stillAsks])], " ");
}
