import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { DESK, makeService } from "../support/service.mjs";

const ROW = { at: "2027-01-01T00:00:00.000Z", event: "paused" };

/** What a terminal shows of `desk audit`, from a desk that answers with these lines. */
async function auditOf(lines) {
  const body = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  const server = createServer((_request, response) => response.end(body));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const service = await makeService();
  onTestFinished(() => service.close().then(() => server.close()));
  const env = {
    ...service.env,
    DESK_URL: `http://127.0.0.1:${server.address().port}`,
    DESK_TOKEN: "test",
  };
  const { stdout } = await promisify(execFile)(
    "/bin/sh",
    ["-c", '"$0" "$1" audit 2>&1 || true', process.execPath, DESK],
    { cwd: service.dir, env },
  );
  return stdout;
}

test("a warning about the seal comes after the last row, where it is seen", async () => {
  const end = { end: "", warning: "The seal is broken." };
  expect(await auditOf([ROW, end])).toMatch(/paused.*\nThe seal is broken.\n$/);
});

test("an answer that breaks off shows the rows that came, and says so", async () => {
  expect(await auditOf([ROW])).toMatch(/paused.*\nThe answer broke off/);
});
