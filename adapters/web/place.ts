// Where on the desk a person is. All of it is in the address, and forms carry it along.
import { z } from "zod";
import { type DeskFilter, deskFilter, FILTERS } from "../../src/desk/filter.ts";

const id = z
  .string()
  .regex(/^\w{0,64}$/)
  .optional()
  .catch(undefined);
const filters = Object.fromEntries(
  FILTERS.map((name) => [name, z.string().trim().optional().catch(undefined)]),
);

/** A mistyped page or item is left out. A mistyped filter is kept, to be shown with its fault. */
export const place = deskFilter.extend(filters as object).extend({
  all: z.literal("1").optional().catch(undefined),
  page: z.coerce.number().int().min(1).max(10_000).optional().catch(undefined),
  open: id,
});
export type Place = z.output<typeof place>;

/** What a redirect adds: the receipt to show, and the item that should open now. */
export const afterPress = z.object({ answered: id, next: id });

export function queryOf(
  at: Place,
  more: Record<string, string | undefined> = {},
): string {
  const page = at.page === 1 ? undefined : at.page;
  const given = Object.entries({ ...at, page, ...more }).filter(
    ([, value]) => value,
  );
  return String(
    new URLSearchParams(
      given.map(([name, value]) => [name, String(value)] as [string, string]),
    ),
  );
}

export function pathOf(...parts: Parameters<typeof queryOf>): string {
  const query = queryOf(...parts);
  return query ? `/?${query}` : "/";
}

/** A batch's page, with only those of its calls that fit the desk's filter. */
export function batchPath(id: string, filter: DeskFilter = {}): string {
  const given = Object.fromEntries(FILTERS.map((name) => [name, filter[name]]));
  const query = queryOf(given);
  return `/batches/${encodeURIComponent(id)}${query && `?${query}`}`;
}

export const carried = z
  .object({
    /** The desk's query, if the form was on the desk. */
    desk: z.string().optional(),
    next: id,
    /** The row to scroll to. */
    at: id,
  })
  .catch({});

export function placeOf(form: unknown): Place {
  const { desk } = carried.parse(form);
  return place.parse(Object.fromEntries(new URLSearchParams(desk)));
}

export const isFromDesk = (form: unknown) =>
  carried.parse(form).desk !== undefined;

/** Back to where the form was, with the next item open in place of the one answered. */
export function pathAfter(form: unknown, receipt = "none"): string {
  const { next, at } = carried.parse(form);
  const onward = next === undefined ? {} : { open: undefined, next };
  const path = pathOf(placeOf(form), { ...onward, answered: receipt });
  return at ? `${path}#${at}` : path;
}
