// The exports of `import "decision-desk"`. Nothing here may load a dependency.
export type { Risk, Workspace } from "../../src/calls/call.ts";
export type { Edit } from "../../src/calls/edit.ts";
export {
  Refusal as DeskError,
  type RefusalCode as DeskErrorCode,
} from "../../src/refusal.ts";
export type { Answer, Status } from "./client/answer.ts";
export type { CallRequest } from "./client/ask.ts";
export {
  CallRefused,
  DeskClient,
  type GuardOptions,
  type QuestionOptions,
  type WaitOptions,
} from "./client/client.ts";
export type { Finding, FindingStatus } from "./client/findings.ts";
export type { Outcome } from "./client/outcome.ts";
export type { QuestionResult } from "./client/question.ts";
