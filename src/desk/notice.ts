/** A direct message to send to a person. It is rendered from the state at the time of sending. */
export type Notice =
  | { kind: "digest" }
  /** The new P0s of one run: the ids of the first few, and how many there are. */
  | { kind: "alert"; findings: string[]; total: number }
  | { kind: "reminder" | "escalation"; hold: string };

export interface NoticeEvent {
  type: "notice.due";
  at: number;
  person: string;
  notice: Notice;
}
