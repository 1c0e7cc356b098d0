import { isWithin, NOWHERE, resolved, rootOf } from "./place.ts";
import type { Line, Spot } from "./step.ts";
import { GAP, type Value } from "./value.ts";

/** A folder that is likely to be another checkout, on a branch of its own. */
const OTHER_CHECKOUT = /worktree|\/\.?(?:trees|wt|vendor|submodules)\//i;

/** Where `cd` or an option such as `-C` leads. */
export function spotAt(folder: Value, from: Spot, line: Line): Spot {
  const { around, start } = line;
  const isLost = folder.isWild || folder.text.startsWith(GAP);
  const where = { cwd: from.cwd, workspace: around.workspace };
  const cwd = isLost ? NOWHERE : resolved(folder.text, where);
  line.spend(cwd.length);
  if (cwd === from.cwd) return from;
  const root = rootOf(around);
  const isInCheckout = (path: string) =>
    root !== undefined &&
    isWithin(path, root) &&
    !OTHER_CHECKOUT.test(path.slice(root.length));
  const staysIn = isInCheckout(cwd) && isInCheckout(from.cwd);

  const comesBack = isInCheckout(cwd) && isInCheckout(start.cwd);
  const other = comesBack && !line.hasSwitched ? start.branch : undefined;
  const branch = staysIn ? from.branch : other;
  return { cwd, branch, isAstray: from.isAstray };
}
