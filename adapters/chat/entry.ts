import type { Platform } from "../../src/cards/platform.ts";
import type { PlatformConfig } from "../../src/config/settings.ts";
import type { Context } from "../../src/operations/context.ts";
import type { GroupReader } from "./directory.ts";
import type { Conversation, Listener } from "./listener.ts";
import type { Guide, PlatformSetup } from "./setup.ts";

/** All that the rest knows of a chat platform. Every command loads it, so its library stays behind the loaders. */
export interface PlatformEntry<Own = unknown> extends PlatformConfig<Own> {
  title: string;
  guide: Guide;
  loadPlatform(settings: Own): Promise<Platform>;
  loadSetup(settings: Own): Promise<PlatformSetup>;
  /** Goes with `ids.group`. */
  loadGroups?(settings: Own): Promise<GroupReader>;
  loadListener(): Promise<{
    /** Tries a token that only listening needs. A wrong one is a Refusal. */
    checkToken?(settings: Own): Promise<void>;
    listen(
      settings: Own,
      conversation: Conversation,
      context: Context,
    ): Listener;
  }>;
}
