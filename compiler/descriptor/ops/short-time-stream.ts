/** The rules of `stft` and `istft` as streams. A stream is silent before its first block. */
import type { Program } from "../../../runtime/program.ts";
import type { Framing } from "../problem.ts";
import { refuse } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";

/** The frames by which `stft` lags: a frame comes out with the hop that holds its last sample. */
const analysisLatency = ({ frame, hop, padding }: Framing): number => Math.ceil((frame - padding) / hop) - 1;

/** What a block needs of the earlier ones: samples for `stft`, and frames for `istft`. */
export function historyLengthOf(framing: Framing): number {
  const { inverse, frame, hop, padding } = framing;
  return inverse ? Math.ceil(frame / hop) - 1 : padding + hop * analysisLatency(framing);
}

export function streamTermsOf(framing: Framing): Program["stream"] {
  const { inverse, hop, padding } = framing;
  return inverse ? { latency: padding, lengthStep: 1 } : { latency: analysisLatency(framing), lengthStep: hop };
}

export function checkStream({ shape, pad, frames, s }: ValidDescriptor, { axis, inverse, hop }: Framing): void {
  if (axis > 0 && shape[0] === null)
    refuse("shape", "has a null batch, but a stream keeps state for each entry. Give its size.");
  if (pad === "reflect") refuse("pad", 'is "reflect", but a stream is silent before it starts. Remove it.');
  if (frames ?? s) refuse(inverse ? "s" : "frames", "does not apply to a stream, which has no end. Remove it.");
  const block = shape[axis];
  if (inverse || block === null || block % hop === 0) return;
  const fitting = hop * Math.ceil(block / hop);
  refuse(
    "shape",
    `has blocks of ${block} samples, but a stream takes whole hops of ${hop}. Use ${fitting}, or another \`hop\`.`,
  );
}
