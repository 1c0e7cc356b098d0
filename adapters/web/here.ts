export { withQuery } from "./paths.ts";
