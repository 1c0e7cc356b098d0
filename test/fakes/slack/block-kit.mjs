// Block Kit as far as this product could use it. Objects are strict, as Slack's are.
import { z } from "zod";

const text = (max) => z.string().min(1).max(max);
const optional = { flag: z.boolean().optional(), id: text(255).optional() };
const plain = (max) =>
  z.strictObject({
    type: z.literal("plain_text"),
    text: text(max),
    emoji: optional.flag,
  });
const anyText = (max) =>
  z.discriminatedUnion("type", [
    plain(max),
    z.strictObject({
      type: z.literal("mrkdwn"),
      text: text(max),
      verbatim: optional.flag,
    }),
  ]);
const kind = (type, shape) =>
  z.strictObject({ type: z.literal(type), ...shape });
const block = (type, shape) => kind(type, { block_id: optional.id, ...shape });
const control = (type, shape) =>
  kind(type, { action_id: optional.id, ...shape });
const oneOf = (...kinds) => z.discriminatedUnion("type", kinds);
const style = z.enum(["primary", "danger"]).optional();

const button = control("button", {
  text: plain(75),
  value: text(2000).optional(),
  url: text(3000).optional(),
  style,
  accessibility_label: text(75).optional(),
  confirm: z
    .strictObject({
      title: plain(100),
      text: anyText(300),
      confirm: plain(30),
      deny: plain(30),
      style,
    })
    .optional(),
});
const field = {
  placeholder: plain(150).optional(),
  focus_on_load: optional.flag,
};
const textInput = control("plain_text_input", {
  ...field,
  initial_value: z.string().optional(),
  multiline: optional.flag,
  min_length: z.int().min(0).max(3000).optional(),
  max_length: z.int().min(1).max(3000).optional(),
});
const datePicker = control("datepicker", {
  ...field,
  initial_date: z.iso.date().optional(),
});

const styled = { style: z.record(z.string(), z.boolean()).optional() };
const inlines = z
  .array(
    oneOf(
      kind("text", { text: z.string().min(1), ...styled }),
      kind("link", { url: text(3000), text: text(3000).optional(), ...styled }),
      kind("user", { user_id: text(30), ...styled }),
      kind("usergroup", { usergroup_id: text(30), ...styled }),
      kind("channel", { channel_id: text(30), ...styled }),
      kind("broadcast", { range: z.enum(["here", "channel", "everyone"]) }),
      kind("emoji", { name: text(100), unicode: text(100).optional() }),
      kind("date", {
        timestamp: z.int(),
        format: text(3000),
        fallback: text(3000).optional(),
        ...styled,
      }),
    ),
  )
  .min(1);
const border = z.int().min(0).max(1).optional();
const richSection = kind("rich_text_section", { elements: inlines });
const richPart = oneOf(
  richSection,
  kind("rich_text_quote", { elements: inlines, border }),
  kind("rich_text_preformatted", {
    elements: inlines,
    border,
    language: text(100).optional(),
  }),
  kind("rich_text_list", {
    style: z.enum(["bullet", "ordered"]),
    elements: z.array(richSection).min(1),
    indent: z.int().optional(),
    border,
  }),
);

const anyBlock = oneOf(
  block("header", { text: plain(150) }),
  block("divider", {}),
  block("markdown", { text: text(12_000) }),
  block("section", {
    text: anyText(3000).optional(),
    fields: z.array(anyText(2000)).min(1).max(10).optional(),
    accessory: button.optional(),
    expand: optional.flag,
  }).refine((one) => one.text || one.fields, "needs text or fields"),
  block("context", { elements: z.array(anyText(3000)).min(1).max(10) }),
  block("actions", {
    elements: z.array(oneOf(button, datePicker)).min(1).max(25),
  }).refine(
    (one) => allDiffer(one.elements, "action_id"),
    "action_id is repeated",
  ),
  block("rich_text", { elements: z.array(richPart).min(1) }),
  block("input", {
    label: plain(2000),
    hint: plain(2000).optional(),
    element: oneOf(textInput, datePicker),
    optional: optional.flag,
    dispatch_action: optional.flag,
  }),
);

function allDiffer(list, key) {
  const ids = list.flatMap((one) => one[key] ?? []);
  return new Set(ids).size === ids.length;
}

const blocks = (max) =>
  z
    .array(anyBlock)
    .max(max)
    .refine((all) => allDiffer(all, "block_id"), "block_id is repeated");

export const messageBlocks = blocks(50);

const surface = {
  blocks: blocks(100),
  private_metadata: z.string().max(3000).optional(),
  callback_id: optional.id,
  external_id: optional.id,
};

export const view = oneOf(
  kind("home", surface),
  kind("modal", {
    ...surface,
    title: plain(24),
    submit: plain(24).optional(),
    close: plain(24).optional(),
    clear_on_close: optional.flag,
    notify_on_close: optional.flag,
  }).refine(
    (one) => one.submit || one.blocks.every(({ type }) => type !== "input"),
    "a modal with an input needs submit",
  ),
);
