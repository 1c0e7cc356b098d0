/** The web page without a browser: it keeps cookies and sends forms. With no link it stays signed out. */
export async function webSession(url, signInLink?) {
  const cookies = new Map();
  let csrf = "";
  const visit = async (path, form?) => {
    const response = await fetch(url + path, {
      method: form ? "POST" : "GET",
      body: form && new URLSearchParams({ ...form, _csrf: csrf }),
      headers: { cookie: [...cookies.values()].join("; ") },
      redirect: "manual",
    });
    for (const header of response.headers.getSetCookie()) {
      cookies.set(header.split("=")[0], header.split(";")[0]);
    }
    const text = await response.text();
    csrf = /name="_csrf" value="([^"]+)"/.exec(text)?.[1] ?? csrf;
    return { status: response.status, text };
  };
  const code = signInLink && new URL(signInLink).searchParams.get("code");
  await visit(`/login?code=${code ?? "none"}`);
  if (code) await visit("/login", { code });
  return visit;
}
