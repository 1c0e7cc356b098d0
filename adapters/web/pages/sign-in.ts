import { oneOf } from "../../../src/input/spelling.ts";
import { PLATFORMS } from "../../chat/platforms.ts";
import { type Html, html } from "../html.ts";
import { form, type Visit } from "./elements.ts";
import { messagePage } from "./frame.ts";

/** It is the same for every address, so that a link reveals nothing to someone without a session. */
export function signedOutPage(visit: Visit, isPress: boolean): Html {
  const chats = oneOf(PLATFORMS.map(({ title }) => title));
  const how = html`<p>Run <code>desk login</code> in a terminal, or type <code>/desk login</code> in ${chats}, and open the link it gives you.</p>`;
  if (!isPress) return messagePage(visit, "Sign in to see this", how);
  const why = html`<p role="alert">Your sign-in has ended, so nothing was recorded. Sign in, and press again.</p>`;
  return messagePage(visit, "Nothing was recorded", [why, how]);
}

/** Chat apps open links to preview them, so the code is used only when the button is pressed. */
export function signInPage(visit: Visit, code: string): Html {
  const button = html`<button class="large filled" autofocus>Sign in</button>`;
  return messagePage(visit, "Sign in to your desk", [
    html`<p>This link works once, and signs in this browser.</p>`,
    form(visit, "/login", { code }, button),
  ]);
}
