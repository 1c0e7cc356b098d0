import type { Args } from "../calls/call.ts";
import type { ChatGroup } from "../team/chat-groups.ts";
import type { Person, Team } from "../team/team.ts";
import type { Hold } from "./hold.ts";
import type { OfferView } from "./offer.ts";

/** All that a card is made from. */
export interface HoldView {
  /** As it stands at the moment of reading, even if its expiry is not yet recorded. */
  hold: Hold;
  /** Masked, and with any edits made. */
  args: Args;
  /** Who may approve it now. */
  deciders: Person[];
  /** The chat groups whose members may too. */
  groups?: ChatGroup[];
  /** For a person who reads it: the team, with them in the chat groups where they were found. */
  team?: Team;
  url: string;
  /** The hold of its earlier denial, with the masked arguments if that was another call. */
  denied?: { url: string; args?: Args };
  /** Whether its denial or unused approval can still be taken back. */
  undoable: boolean;
  /** The grant that may be made from it now. */
  offered?: OfferView;
}
