import { oneOf } from "../../../src/input/spelling.ts";
import { PLATFORMS } from "../../chat/platforms.ts";
import { type Content, type Html, html } from "../html.ts";
import { form, page, type Visit, withCommands } from "./frame.ts";

function alone(visit: Visit, title: string, content: Content): Html {
  return page(
    visit,
    title,
    html`<section class="panel alone"><h1>${title}</h1>${content}</section>`,
  );
}

/** The same for every address, so that a link tells a stranger nothing. */
export function signedOutPage(visit: Visit, isPress = false): Html {
  const chats = oneOf(PLATFORMS.map(({ title }) => title));
  const how = `Run \`desk login\` in a terminal, or type \`/desk login\` in ${chats}, and open the link it gives you.`;
  if (isPress) {
    const words = html`<p role="alert">Your sign-in has ended, so nothing was recorded. Sign in, and press again.</p>`;
    return alone(visit, "Nothing was recorded", [
      words,
      html`<p>${withCommands(how)}</p>`,
    ]);
  }
  return alone(visit, "Sign in to see this", html`<p>${withCommands(how)}</p>`);
}

/** Link previews open links, so only the button spends this one. */
export function signInPage(visit: Visit, code: string): Html {
  const button = html`<button class="large filled" autofocus>Sign in</button>`;
  return alone(
    visit,
    "Sign in to your desk",
    html`<p>This link works once, and signs in this browser.</p>${form(visit, "/login", { code }, button)}`,
  );
}

export function troublePage(
  visit: Visit,
  title: string,
  message: string,
): Html {
  return alone(
    visit,
    title,
    html`<p role="alert">${withCommands(message)}</p><a class="button" href="${visit.base}/">Go to your desk</a>`,
  );
}
