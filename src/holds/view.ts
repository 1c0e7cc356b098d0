import type { Args } from "../calls/call.ts";
import type { ChatGroup } from "../team/chat-groups.ts";
import type { Addressee } from "../team/quiet.ts";
import type { Team } from "../team/team.ts";
import type { Hold } from "./hold.ts";
import type { OfferView } from "./offer.ts";

/** Everything that a hold's card is drawn from. */
export interface HoldView {
  /** As it stands at the time of reading, even if its expiry is not yet recorded. */
  hold: Hold;
  /** Masked, and with any edits made. */
  args: Args;
  /** Who may approve it now. */
  deciders: Addressee[];
  /** The chat groups whose members may approve it too. */
  groups?: ChatGroup[];
  /** Set when one person reads the hold: the team, with that person added to their chat groups. */
  team?: Team;
  url: string;
  /** The addresses among its arguments and its agent's words that may be links. */
  links?: string[];
  /** The hold that was rejected earlier, with its masked arguments if it was only a similar call. */
  denied?: { url: string; args?: Args };
  /** Whether its denial or unused approval can still be taken back. */
  undoable: boolean;
  /** The grant that can be made from it now. */
  offered?: OfferView;
}
