import { Idiomorph } from "./idiomorph.js";

/** Whether the person has typed in it, or changed its tick. `data-typed` marks what came back with a refusal. */
export function isEdited(field) {
  if (field.hasAttribute("data-typed")) return true;
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (!field.matches("textarea, input:not([type=hidden])")) return false;
  return field.value !== field.defaultValue;
}

export const editedIn = (element) =>
  [...element.querySelectorAll("input, textarea")].filter(isEdited);

/** A form that is being filled in is left alone, so it also keeps the round that it was drawn for. */
function isInUse(node) {
  if (!(node instanceof Element)) return false;
  if (node.matches(":popover-open, select:focus")) return true;
  return node.matches("form") ? editedIn(node).length > 0 : isEdited(node);
}

/** Updates `element` to match `fresh`, except for the controls that the person is using. */
export function morph(element, fresh) {
  const button = element.querySelector("button:focus");
  const label = button?.textContent;
  Idiomorph.morph(element, fresh.cloneNode(true), {
    callbacks: {
      beforeNodeMorphed: (node) => !isInUse(node),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  // The same element may be another button now, and Enter was not meant for that one.
  if (button?.textContent !== label) button.blur();
}
