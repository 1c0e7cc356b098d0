import { discord } from "../discord/index.ts";
import { slack } from "../slack/index.ts";
import { telegram } from "../telegram/index.ts";
import type { ChatAdapter } from "./adapter.ts";

/** Every chat platform. A direct message tries them in this order. */
export const PLATFORMS: ChatAdapter[] = [slack, discord, telegram];
