export const TIMERS_QUEUE = "desk-timers";
export const REPLIES_QUEUE = "desk-replies";
export const REMASK_QUEUE = "desk-remask";
export const WEBHOOKS_QUEUE = "desk-webhooks";
export const cardsQueue = (platform: string) => `desk-cards-${platform}`;
