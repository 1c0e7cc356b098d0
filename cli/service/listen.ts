import type { FastifyInstance } from "fastify";
import { messageOf, Refusal } from "../../src/refusal.ts";

/** `setting` is where the port came from, for the message. */
export async function listen(
  app: FastifyInstance,
  { host, port }: { host: string; port: number },
  setting: string,
): Promise<void> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
    throw new Refusal(
      "unavailable",
      isTaken
        ? `Port ${port} is already in use. Stop what is using it, or set ${setting} to another.`
        : `Cannot listen on ${host} port ${port} (${messageOf(error)}). Check DESK_HOST and ${setting}.`,
    );
  }
}
