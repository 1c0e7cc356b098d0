import { discord } from "../discord/index.ts";
import { slack } from "../slack/index.ts";
import { telegram } from "../telegram/index.ts";
import type { PlatformEntry } from "./entry.ts";

/** A direct message tries them in this order. */
export const PLATFORMS: PlatformEntry[] = [slack, discord, telegram];
