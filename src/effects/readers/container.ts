// What a container is made from, and what it is given of this machine.
import { type Arguments, valuesOf } from "../arguments.ts";
import { reads, writes } from "../files.ts";
import { type Step, shown } from "../step.ts";
import { isKnown, type Value } from "../value.ts";

const DELETES = /^(?:rm|rmdir|unlink|shred|truncate)$/;
const MOUNT_SOURCE = /(?:^|,)(?:source|src|volume-opt=device)=([^,]*)/g;

/** A volume with only a name is the engine's own, and resolves harmlessly to the project. */
function mountedPaths(args: Arguments): Value[] {
  const volumes = valuesOf(args, "-v")
    .filter((volume) => volume.text.includes(":") || !isKnown(volume))
    .map((volume) => ({ ...volume, text: volume.text.replace(/:.*/s, "") }));
  const mounts = valuesOf(args, "--mount").flatMap((mount) =>
    isKnown(mount)
      ? [...mount.text.matchAll(MOUNT_SOURCE)].map(([, text = ""]) => ({
          text,
        }))
      : [mount],
  );
  return [...volumes, ...mounts];
}

export function container(step: Step, args: Arguments): void {
  for (const path of mountedPaths(args)) {
    reads(step, path);
    writes(step, path);
  }
  // A path in a container says nothing of whether the file is scratch or a volume's data.
  if (DELETES.test(args.rest?.words[0]?.text ?? "")) {
    step.add("destroy", "Deletes files in a container");
  }
  if (args.subcommands.at(-1) === "exec") return;
  // An image with no owner in its name is an official one, or was built here.
  const [image] = args.operands;
  if (image && (image.text.includes("/") || !isKnown(image))) {
    step.add("install", `Downloads and runs the image ${shown(image)}`);
  }
}
