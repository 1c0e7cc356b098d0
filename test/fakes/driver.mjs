import { fits, until } from "./until.mjs";

/** `near` picks the first such button after some text, as in a list with a row of buttons for each item. */
export function findButton(target, label, { nth = 0, near } = {}) {
  const from = near === undefined ? 0 : target.text.indexOf(near);
  const found = target.controls.filter(
    (one) => one.label === label && from >= 0 && one.offset >= from,
  )[nth];
  if (found) return found;
  throw new Error(
    `No "${label}" button among [${target.buttons}] on: ${target.text}`,
  );
}

/** Gives each input its value: a bare string fills the first, an object goes by label or id. */
export function fillInputs(form, values = {}) {
  const given =
    typeof values === "string" ? { [form.inputs[0]?.id]: values } : values;
  for (const key of Object.keys(given)) {
    if (!form.inputs.some(({ id, label }) => key === id || key === label)) {
      throw new Error(`The form "${form.title}" has no input "${key}".`);
    }
  }
  return form.inputs.map((input) => {
    const value = given[input.id] ?? given[input.label] ?? input.initial ?? "";
    if (input.required && value === "") {
      throw new Error(`"${input.label}" must be filled in.`);
    }
    if (value.length > input.maxLength) {
      throw new Error(`"${input.label}" takes ${input.maxLength} characters.`);
    }
    return { ...input, value };
  });
}

/** Completes a platform's driver with the parts that are the same for all. */
export function driverOf(loopback, platform) {
  return Object.assign(platform, {
    url: loopback.url,
    requests: loopback.requests,
    refusals: loopback.refusals,
    violations: loopback.violations,
    fail: (...fault) => loopback.faults.add(...fault),
    heal: () => loopback.faults.clear(),
    ready: () => until(() => platform.connected, `${platform.name} to connect`),
    message: (pattern, channel) =>
      until(
        () => platform.messages(channel).find((one) => fits(one.text, pattern)),
        `a ${platform.name} message with ${pattern}`,
      ),
    dm: (user, pattern) =>
      until(
        () => platform.dms(user).find((one) => fits(one.text, pattern)),
        `a ${platform.name} DM with ${pattern}`,
      ),
    close: () => loopback.close(),
  });
}
