// The documented limits, among them those that the OpenAPI file cannot express.
import { Violation } from "../rejection.mjs";
import { COMPONENTS_V2 } from "./guild.mjs";

const MIB = 1024 * 1024;

function must(holds, rule) {
  if (!holds) throw new Violation(50035, rule);
}

function atMost(value, limit, name) {
  const size = typeof value === "number" ? value : (value?.length ?? 0);
  must(size <= limit, `${name}: ${size} is over ${limit}`);
}

/** Every component, each before its children. */
export function flatten(components) {
  return (components ?? []).flatMap((one) => [
    one,
    ...flatten(one.components),
    ...flatten([one.accessory ?? one.component ?? []].flat()),
  ]);
}

export function embedTexts(embed) {
  const fields = (embed.fields ?? []).flatMap((one) => [one.name, one.value]);
  const { author, title, description, footer } = embed;
  return [author?.name, title, description, ...fields, footer?.text].filter(
    Boolean,
  );
}

function checkEmbeds(embeds) {
  atMost(embeds, 10, "embeds");
  atMost(embeds.flatMap(embedTexts).join(""), 6000, "all embed text");
  for (const embed of embeds) {
    atMost(embed.title, 256, "embed title");
    atMost(embed.description, 4096, "embed description");
    atMost(embed.footer?.text, 2048, "embed footer");
    atMost(embed.author?.name, 256, "embed author");
    atMost(embed.fields, 25, "embed fields");
    for (const { name, value } of embed.fields ?? []) {
      atMost(name, 256, "field name");
      atMost(value, 1024, "field value");
    }
  }
}

function checkComponent(one) {
  atMost(one.custom_id, 100, "custom_id");
  if (one.type === 1) {
    must(one.components?.length > 0, "an action row is empty");
    atMost(one.components, 5, "action row");
  } else if (one.type === 2) {
    atMost(one.label, 80, "button label");
    atMost(one.url, 512, "button url");
    must(
      one.style === 5 ? one.url && !one.custom_id : one.custom_id && !one.url,
      "a link button has a url, and any other a custom_id",
    );
  } else if (one.type === 4) {
    atMost(one.label, 45, "input label");
    atMost(one.placeholder, 100, "placeholder");
    atMost(one.max_length, 4000, "max_length");
    atMost(one.value, 4000, "input value");
  } else if (one.type === 9) {
    must(one.accessory && one.components?.length > 0, "a section is bare");
    atMost(one.components, 3, "section");
  } else if (one.type === 10) {
    must(one.content?.trim(), "a text display is empty");
  } else if (one.type === 18) {
    atMost(one.label, 45, "label");
    atMost(one.description, 100, "label description");
  }
}

function checkComponents(components) {
  const all = flatten(components);
  for (const one of all) checkComponent(one);
  const ids = all.flatMap((one) => one.custom_id ?? []);
  must(new Set(ids).size === ids.length, "a custom_id is repeated");
  const text = all.map((one) => one.content ?? "").join("");
  atMost(all, 40, "components");
  atMost(text, 4000, "all text displays");
  atMost(Buffer.byteLength(text), 10_000, "bytes of text");
  return all;
}

function checkFiles(files, components) {
  const sizes = files.map(({ size }) => size);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (Math.max(...sizes) > 10 * MIB || total > 25 * MIB) {
    throw new Violation(40005, `${total} bytes`);
  }
  for (const { file } of components.filter(({ type }) => type === 13)) {
    const isAttached = ({ name }) => file.url === `attachment://${name}`;
    must(files.some(isAttached), `${file.url} is not attached`);
  }
}

export function checkMessage(payload, files) {
  const { content, flags, nonce, allowed_mentions: mentions } = payload;
  const embeds = payload.embeds ?? [];
  const all = checkComponents(payload.components);
  if (!content && embeds.length + all.length + files.length === 0) {
    throw new Violation(50006);
  }
  atMost(content, 2000, "content");
  atMost(String(nonce ?? ""), 25, "nonce");
  checkEmbeds(embeds);
  checkFiles(files, all);
  for (const kind of ["users", "roles"]) {
    atMost(mentions?.[kind], 100, `allowed ${kind}`);
    const both = mentions?.[kind]?.length && mentions.parse?.includes(kind);
    must(!both, `allowed_mentions both parses and lists ${kind}`);
  }
  if (flags & COMPONENTS_V2) {
    must(!content && embeds.length === 0, "V2 takes no content or embeds");
  } else {
    const rows = payload.components ?? [];
    atMost(rows, 5, "action rows");
    must(
      rows.every(({ type }) => type === 1),
      "layout components need the V2 flag",
    );
  }
}

export function checkModal({ title, custom_id, components }) {
  must(title && custom_id && components?.length, "a modal is incomplete");
  atMost(title, 45, "modal title");
  atMost(custom_id, 100, "custom_id");
  atMost(components, 5, "modal components");
  const hasButton = checkComponents(components).some(({ type }) => type === 2);
  must(!hasButton, "a modal takes no buttons");
}
