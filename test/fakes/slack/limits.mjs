import { Violation } from "../rejection.mjs";
import { messageBlocks, view } from "./block-kit.mjs";

function check(schema, value, code) {
  const issue = schema.safeParse(value).error?.issues[0];
  if (!issue) return;
  throw new Violation(code, `/${issue.path.join("/")}: ${issue.message}`);
}

/** Slack does not document the total; it has been seen to refuse 11,341 characters. */
export function checkMessage({ text, blocks }, blocksLimit) {
  if (!text && !blocks?.length) throw new Violation("no_text");
  if (blocks === undefined) return;
  check(messageBlocks, blocks, "invalid_blocks");
  const size = JSON.stringify(blocks).length;
  if (size > blocksLimit) {
    throw new Violation("msg_blocks_too_long", `${size} characters`);
  }
}

export function checkUpdate(before, after) {
  if (after.text?.length > 4000) throw new Violation("msg_too_long");
  const isRich = ({ blocks = [] }) =>
    blocks.some(({ type }) => type === "rich_text");
  if (isRich(before) && !isRich(after)) {
    throw new Violation("block_mismatch", "rich text was replaced");
  }
}

export function checkView(value) {
  check(view, value, "invalid_arguments");
  const size = Buffer.byteLength(JSON.stringify(value));
  if (size > 250_000) throw new Violation("view_too_large", `${size} bytes`);
}
