/** A call that has been checked once, and is played again on other data without allocating. */
import { bytesOf } from "../../device/gpu.ts";
import type { HostLayout } from "../../host/arrays.ts";
import { checkInferredBatch } from "../../host/strided.ts";
import type { FreeSizes } from "../../plan.ts";
import { type Numbers, playTransfer, type Transfer } from "../memory/copies.ts";
import type { Signature } from "./signature.ts";

export interface KnownCall {
  given: Signature;
  options: Signature;
  free: FreeSizes;
  transfer: Transfer;
  /** For each operand that the call creates: its class and length. */
  blanks: ({ Kind: Float32ArrayConstructor; length: number } | undefined)[];
  /** Of the inputs whose data must show that the inferred batch is right. Inputs are the first operands. */
  doubtful: HostLayout[];
  /** For each operand, while the call lasts. */
  arrays: (Numbers | undefined)[];
}

/** The array of an operand that a known call creates, or else the one in what was given for its port. */
export function arrayOf({ transfer, blanks }: KnownCall, place: number, data: unknown): Numbers {
  const blank = blanks[place];
  if (blank) return new blank.Kind(blank.length);
  const { plane } = transfer.operands[place];
  return (plane ? (data as Record<string, unknown>)[plane] : data) as Numbers;
}

/** Whether an output is the array of an earlier one, which a signature does not show. */
export function repeatsAnOutput({ transfer: { operands }, arrays }: KnownCall): boolean {
  for (let later = operands.length - 1; later > 0; later--) {
    for (let earlier = later - 1; earlier >= 0 && operands[earlier].role === "output"; earlier--) {
      if (arrays[earlier] === arrays[later]) return true;
    }
  }
  return false;
}

/** What a call has for the port whose first operand is at `place`. */
export const dataOf = ({ transfer, arrays }: KnownCall, place: number): unknown =>
  transfer.operands[place].plane ? { re: arrays[place], im: arrays[place + 1] } : arrays[place];

/** Plays a call on its `arrays`, and lets go of them. */
export function play({ transfer, doubtful, arrays }: KnownCall): void {
  for (let place = 0; place < doubtful.length; place++)
    checkInferredBatch(doubtful[place], bytesOf(arrays[place] as Numbers));
  playTransfer(transfer, arrays as Numbers[]);
  for (let place = 0; place < arrays.length; place++) arrays[place] = undefined;
}
