export { optionalText as typed } from "./router.ts";
