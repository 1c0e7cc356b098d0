// A grant for a folder is for a checkout, and only this machine can see where one starts.
import type { Workspace } from "../../src/calls/call.ts";
import { isWithin, realPath } from "../../src/input/paths.ts";
import type { Connection } from "./client/connection.ts";
import { fetchPlan, type PlanRequest } from "./client/plan.ts";
import { divertedPushes } from "./pushes.ts";
import { checkoutAround } from "./workspace.ts";

const { join, relative } = process.getBuiltinModule("node:path");

/** Where a path really leads. The root and the home folder may be links themselves, and the desk knows them by those names. */
function asKnown(path: string, { root, home = root }: Workspace): string {
  const real = realPath(path);
  const top = [root, home].find((one) => isWithin(real, realPath(one)));
  return top ? join(top, relative(realPath(top), real)) : real;
}

/** The links among these absolute paths, and the checkouts of other repositories that they are in. */
export function factsAbout(paths: string[], workspace: Workspace) {
  const { root, home = root, worktrees = [] } = workspace;
  const pairs = paths.map((path) => [path, asKnown(path, workspace)] as const);
  const links = pairs.filter(([path, real]) => path !== real);
  const checkouts = pairs
    .flatMap(([, real]) => checkoutAround(real, home) ?? [])
    .filter((top) => !isWithin(root, top))
    .filter((top) => !worktrees.includes(realPath(top)));
  return {
    links: links.length > 0 ? Object.fromEntries(links) : undefined,
    checkouts: checkouts.length > 0 ? [...new Set(checkouts)] : undefined,
  };
}

/** A command's plan, made again if the paths that it works on, or the names that it pushes, are not what they seem. */
export async function fetchPlanWithFacts(
  connection: Connection,
  request: PlanRequest,
) {
  const plan = await fetchPlan(connection, request);
  const facts = {
    ...factsAbout(plan.elsewhere ?? [], request.workspace),
    diverted_pushes: divertedPushes(plan.pushes ?? [], request.workspace),
  };
  if (!Object.values(facts).some(Boolean)) return { ...plan, facts };
  const workspace = { ...request.workspace, ...facts };
  return { ...(await fetchPlan(connection, { ...request, workspace })), facts };
}
