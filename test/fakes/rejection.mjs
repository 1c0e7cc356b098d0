/** The platform says no for a reason that lies in the workspace, such as a missing invitation. */
export class Rejection extends Error {
  constructor(code, detail = "", extra = {}) {
    super(`${code} ${detail}`.trim());
    this.code = code;
    this.detail = detail;
    this.extra = extra;
  }
}

/** The platform says no because the client broke one of its rules. */
export class Violation extends Rejection {}
