// Agents use these two, so they are on the Redis in DESK_QUEUE_URL if that is set.
export const INTAKE_QUEUE = "desk-intake";
export const decisionsQueue = (agent: string) => `desk-decisions-${agent}`;

export const TIMERS_QUEUE = "desk-timers";
export const REPLIES_QUEUE = "desk-replies";
export const REMASK_QUEUE = "desk-remask";
export const WEBHOOKS_QUEUE = "desk-webhooks";
export const cardsQueue = (platform: string) => `desk-cards-${platform}`;
