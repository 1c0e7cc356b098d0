// The addresses of the pages, and how a form says which of them to return to.
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { type DeskFilter, deskFilter, FILTERS } from "../../src/desk/filter.ts";

export type Params = Record<string, string | number | undefined>;

/** Accepts only a path of this site, so that no form can redirect elsewhere. */
export const localPath = z
  .string()
  .regex(/^\/(?:[\w-][\w/-]*(?:\.csv)?)?(?:\?[!-~]*)?$/)
  .catch("/");

/** Sets the given query parameters, and removes those that are undefined. */
export function withQuery(address: string, params: Params): string {
  const { pathname, searchParams } = new URL(address, "http://desk");
  for (const [name, value] of Object.entries(params)) {
    if (value === undefined) searchParams.delete(name);
    else searchParams.set(name, String(value));
  }
  return searchParams.size > 0 ? `${pathname}?${searchParams}` : pathname;
}

function withNonEmpty(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value);
  return withQuery(path, Object.fromEntries(given));
}

const hereField = z.object({ here: localPath }).catch({ here: "/" });

/** The page that the person is on. A form names it in its field `here`. */
export function currentPath({ method, url, body }: FastifyRequest): string {
  if (method === "POST") return hereField.parse(body).here;
  // These parameters describe one request, not the page: the last press, or a partial reload by the script.
  const transient = {
    pressed: undefined,
    answered: undefined,
    done: undefined,
    live: undefined,
  };
  return withQuery(localPath.parse(url), transient);
}

export const callPath = (id: string) => `/calls/${encodeURIComponent(id)}`;

/** A batch's page, narrowed to the calls that fit the desk's filter. */
export function batchPath(id: string, filter: DeskFilter = {}): string {
  const params = Object.fromEntries(
    FILTERS.map((name) => [name, filter[name]]),
  );
  return withNonEmpty(`/batches/${encodeURIComponent(id)}`, params);
}

const itemId = z
  .string()
  .regex(/^\w{0,64}$/)
  .optional()
  .catch(undefined);
const uncheckedFilters = Object.fromEntries(
  FILTERS.map((name) => [name, z.string().trim().optional().catch(undefined)]),
);

/**
 * The whole state of the desk page is in its query. An invalid page or item is ignored, but an
 * invalid filter is kept, so that the page can say what is wrong with it.
 */
export const deskParams = deskFilter.extend(uncheckedFilters as object).extend({
  all: z.literal("1").optional().catch(undefined),
  page: z.coerce.number().int().min(1).max(10_000).optional().catch(undefined),
  open: itemId,
});
export type DeskParams = z.output<typeof deskParams>;

export function deskPath(params: DeskParams, more: Params = {}): string {
  const page = params.page === 1 ? undefined : params.page;
  return withNonEmpty("/", { ...params, page, ...more });
}

export const deskQuery = (params: DeskParams) =>
  deskPath(params).slice("/?".length);

/** The hidden fields by which a form on the desk page says where to return to. */
export const returnFields = z
  .object({
    /** The desk page's query. */
    desk: z.string().optional(),
    /** The item to open next. */
    next: itemId,
    /** The row to scroll to. */
    at: itemId,
  })
  .catch({});

export const isFromDesk = (form: unknown) =>
  returnFields.parse(form).desk !== undefined;

export function deskParamsOf(form: unknown): DeskParams {
  const query = new URLSearchParams(returnFields.parse(form).desk);
  return deskParams.parse(Object.fromEntries(query));
}

/** What a press adds to the next page's query: the receipt or the confirmation to show, and the item to open. */
export const afterAnswer = z.object({
  answered: itemId,
  done: itemId,
  next: itemId,
});

/** Back to the desk, with the next item open in place of the one that was answered. */
export function pathAfterAnswer(form: unknown, receiptId: string): string {
  const { next, at } = returnFields.parse(form);
  const opened = next === undefined ? {} : { open: undefined, next };
  const path = deskPath(deskParamsOf(form), { ...opened, answered: receiptId });
  return at ? `${path}#${at}` : path;
}
