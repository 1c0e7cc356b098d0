/** A direct message to send to a person. It is rendered from the state at the time of sending. */
export type Notice =
  | { kind: "digest" }
  /** The new P0s of one run: the ids of the first few, and how many there are. */
  | { kind: "alert"; findings: string[]; total: number }
  /** The waiting calls that someone has become able to decide, likewise. A newcomer's welcome may have none. */
  | { kind: "entrusted" | "welcome"; holds: string[]; total: number }
  | HoldNotice;

/** It is sent as one more copy of the hold's card. */
export interface HoldNotice {
  /** A `setback` is an approved call that failed, or whose approval lapsed. */
  kind: "reminder" | "escalation" | "setback";
  hold: string;
}

export interface NoticeEvent {
  type: "notice.due";
  at: number;
  person: string;
  notice: Notice;
}
