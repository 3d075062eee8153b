/** What `plan()` loads only when a job needs it. Import this file dynamically, and nowhere else. */
export { allExtensions } from "../../runtime/extensions/all.ts";
export { compile, preparePipelines } from "../index.ts";
