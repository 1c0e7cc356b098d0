// Judges the image that a container runs, and the folders that are mounted into it.
import { exactPattern } from "../../../input/catalogue.ts";
import { isKnown, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { opens, writes } from "../files.ts";

const DELETES = exactPattern("programs.deleting");
const MOUNT_SOURCE = /(?:^|,)(?:source|src|volume-opt=device)=([^,]*)/g;

/** A named volume resolves as a path inside the project, which is harmless. */
function mountedPaths(args: Arguments): Value[] {
  const volumes = args
    .valuesOf("-v")
    .filter((volume) => volume.text.includes(":") || !isKnown(volume))
    .map((volume) => ({ ...volume, text: volume.text.replace(/:.*/s, "") }));
  const mounts = args.valuesOf("--mount").flatMap((mount) => {
    if (!isKnown(mount)) return mount;
    const sources = [...mount.text.matchAll(MOUNT_SOURCE)];
    return sources.map(([, text = ""]) => ({ text }));
  });
  return [...volumes, ...mounts];
}

export function container(command: Command, args: Arguments): void {
  for (const path of mountedPaths(args)) {
    opens(command, path);
    writes(command, path);
  }
  // A path inside a container does not show whether the file is temporary or on a volume.
  if (DELETES.test(args.rest?.words[0]?.text ?? "")) {
    command.add("destroy", "Deletes files in a container");
  }
  if (args.subcommands.at(-1) === "exec") return;
  // An image with no owner in its name is an official one, or was built here.
  const [image] = args.operands;
  if (image && (image.text.includes("/") || !isKnown(image))) {
    command.add("install", `Downloads and runs the image ${shown(image)}`);
  }
}
