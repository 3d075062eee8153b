/** Host arrays that their elements do not fill: those with strides or an offset, and those that serve in place. */
import type { Extension } from "../context.ts";
import { checkInferredBatch, copyElements, hostLayoutOf } from "../host/arrays.ts";

export const strides: Extension = {
  hostLayoutOf,
  copyElements,
  checkInferredBatch({ parameters }, arrays) {
    if (!parameters.batch) return;
    for (const { layout, bytes } of arrays) if (layout.operand.role === "input") checkInferredBatch(layout, bytes);
  },
};
