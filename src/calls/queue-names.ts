// Agents use these two queues, so they are on the Redis in DESK_QUEUE_URL if that is set.
export const INTAKE_QUEUE = "desk-intake";
export const decisionsQueue = (agent: string) => `desk-decisions-${agent}`;
