/** Checks a descriptor against the schema. */
import { LIMITS } from "./limits.ts";
import { clip, parseWith, type Wording } from "./options.ts";
import { refuseSize } from "./refuse.ts";
import { descriptorSchema, OPS, type ValidDescriptor } from "./schema.ts";

const WORDING: Wording = {
  name: "descriptor",
  member: "a field of a descriptor",
  required: {
    op: `one of ${OPS.join(", ")}`,
    shape: "the input's shape, such as [1024] or [null, 256, 256]",
    format: 'a texture format, such as "rgba32float"',
  },
  typedArrayAdvice: "a descriptor is plain JSON. Use Array.from().",
};

/** Stops at once on a huge list, which the validator would copy before it measured it. */
function refuseBulk(descriptor: unknown): void {
  let budget = 2 * LIMITS.filterbankWeights;
  const visit = (value: unknown, keys: string[]): void => {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || keys.length > 4) return;
    if (!Array.isArray(value)) {
      for (const [key, child] of Object.entries(value)) visit(child, [...keys, key]);
      return;
    }
    budget -= value.length;
    if (budget < 0) {
      const limits = `${LIMITS.window} for a window and ${LIMITS.filterbankWeights} for a filterbank`;
      refuseSize(
        clip(keys.filter(Boolean).join(".")) || "descriptor",
        `holds too many values. The limit is ${limits}.`,
      );
    }
    for (const child of value) if (typeof child === "object") visit(child, [...keys, ""]);
  };
  visit(descriptor, []);
}

/** A copy of the descriptor, with its fields in the schema's order and none `undefined`. */
export function parse(descriptor: unknown): ValidDescriptor {
  refuseBulk(descriptor);
  return JSON.parse(JSON.stringify(parseWith(descriptorSchema, descriptor, WORDING)));
}
