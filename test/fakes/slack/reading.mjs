// Reads a payload as a person would see it, and notes what Slack would make live in it.
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const decode = (text) => text.replace(/&(amp|lt|gt);/g, (all) => ENTITIES[all]);

class Reading {
  text = "";
  controls = [];
  inputs = [];
  pings = new Set();
  links = new Set();

  line(text) {
    this.text += this.text === "" ? text : `\n${text}`;
  }

  ping(who) {
    this.pings.add(who);
    return `@${who}`;
  }

  markup(source, { verbatim }) {
    if (!verbatim) {
      const bare = source.replace(/<[^<>]*>/g, " ");
      for (const [url] of bare.matchAll(/https?:\/\/\S+/g)) this.links.add(url);
      for (const [, who] of bare.matchAll(/\B@(here|channel|everyone)\b/g)) {
        this.ping(who);
      }
    }
    const shown = source.replace(/<([^<>]+)>/g, (_, inside) => {
      const [target, label] = inside.split("|");
      if (target.startsWith("!date^")) return label ?? target;
      if (/^[@!]/.test(target))
        return this.ping(target.slice(1).replace("subteam^", ""));
      if (!target.startsWith("#")) this.links.add(decode(target));
      return label ?? target;
    });
    return decode(shown);
  }

  object(one) {
    return one.type === "mrkdwn"
      ? this.markup(one.text, one)
      : decode(one.text);
  }

  inline(one) {
    if (one.type === "link") this.links.add(one.url);
    const pinged = one.user_id ?? one.usergroup_id ?? one.range;
    if (pinged) return this.ping(pinged);
    if (one.type === "emoji") return `:${one.name}:`;
    if (one.type === "channel") return `#${one.channel_id}`;
    return one.text ?? one.url ?? one.fallback ?? String(one.timestamp);
  }

  rich(part) {
    if (part.type !== "rich_text_list") {
      this.line(part.elements.map((one) => this.inline(one)).join(""));
    } else for (const item of part.elements) this.rich(item);
  }

  control(element, block) {
    if (element?.type !== "button") return;
    if (element.url) this.links.add(element.url);
    const label = element.text.text;
    const offset = this.text.length;
    this.controls.push({ label, offset, element, blockId: block.block_id });
  }

  input({ block_id, label, element, optional }) {
    this.line(label.text);
    this.inputs.push({
      id: block_id,
      label: label.text,
      required: !optional,
      initial: element.initial_value ?? element.initial_date,
      maxLength: element.max_length ?? 3000,
      element,
    });
  }

  block(block) {
    const { type, elements = [] } = block;
    if (type === "input") this.input(block);
    else if (type === "markdown") this.line(this.markup(block.text, {}));
    else if (type === "rich_text") for (const one of elements) this.rich(one);
    else if (type === "actions") {
      for (const one of elements) this.control(one, block);
    } else {
      const texts = [block.text ?? [], block.fields ?? [], elements].flat();
      for (const one of texts) this.line(this.object(one));
      this.control(block.accessory, block);
    }
  }
}

export function read(payload) {
  const reading = new Reading();
  for (const block of payload.blocks ?? []) reading.block(block);
  const verbatim = payload.parse === "none";
  const notification = reading.markup(payload.text ?? "", { verbatim });
  return {
    text: payload.blocks?.length ? reading.text : notification,
    notification,
    buttons: reading.controls.map(({ label }) => label),
    controls: reading.controls,
    inputs: reading.inputs,
    pings: [...reading.pings],
    links: [...reading.links],
    raw: payload,
  };
}
