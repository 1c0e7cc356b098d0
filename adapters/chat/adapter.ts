import type { Platform } from "../../src/cards/platform.ts";
import type { PlatformConfig } from "../../src/config/settings.ts";
import type { Context } from "../../src/operations/context.ts";
import type { Listener } from "./listener.ts";
import type { Conversation } from "./replies.ts";
import type { PlatformSetup, SetupGuide } from "./setup.ts";

/**
 * Everything that the rest of the program knows about one chat platform. Every command imports it,
 * so the platform's library is imported only by the `load` functions.
 */
export interface ChatAdapter<Settings = unknown>
  extends PlatformConfig<Settings> {
  title: string;
  guide: SetupGuide;
  loadPlatform(settings: Settings): Promise<Platform>;
  loadSetup(settings: Settings): Promise<PlatformSetup>;
  /** Only for a platform whose groups can be approvers. */
  loadGroups?(settings: Settings): Promise<GroupReader>;
  loadListener(): Promise<{
    /** Tries a token that only the listener uses. */
    checkToken?(settings: Settings): Promise<unknown>;
    listen(
      settings: Settings,
      conversation: Conversation,
      context: Context,
    ): Listener;
  }>;
}

/** Asks a platform who is in a group. An error's message names the cause and the fix. */
export interface GroupReader {
  /** The group's members. A platform that cannot list them gives only `account`, if it is one. */
  membersOf(group: string, account: string): Promise<string[]>;
  /** Only for a platform that cannot list members: one made-up id for each member that it counts. */
  placeholdersFor?(group: string): Promise<string[]>;
}
