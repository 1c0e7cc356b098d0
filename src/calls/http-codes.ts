/** The HTTP status for each answer to `POST /v1/calls`. The service sends it, and the client checks it. */
export const HTTP_CODES = {
  allowed: 200,
  approved: 200,
  pending_approval: 202,
  blocked: 403,
  denied: 403,
  already_used: 409,
  expired: 410,
  lapsed: 410,
  cancelled: 410,
} as const;
