/** Lets `run` take host arrays that have strides or an offset, or that serve in place. */
import type { Extension } from "../context.ts";
import { checkInferredBatch, copyElements, hostLayoutOf } from "../host/strided.ts";

export const strides: Extension = {
  hostLayoutOf,
  copyElements,
  checkInferredBatch({ parameters }, arrays) {
    if (!parameters.batch) return;
    for (const { layout, bytes } of arrays) if (layout.operand.role === "input") checkInferredBatch(layout, bytes);
  },
};
