/** What `plan()` loads for a convolution, an STFT or a filterbank. Import this file dynamically, and nowhere else. */

import { convolution } from "../../runtime/faces/convolution.ts";
import { stream } from "../../runtime/faces/stream.ts";
import { resolve } from "../descriptor/resolve.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import { REDUCTIONS } from "../kernel/all-reductions.ts";
import type { Computation } from "../pipeline/computation.ts";
import { computationOfOp } from "../pipeline/ops/index.ts";

export const extensions = { convolution, stream };

export const reductions = REDUCTIONS;

export const computationOf = (descriptor: ValidDescriptor): Computation => computationOfOp(resolve(descriptor));
