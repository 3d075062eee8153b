/** What `plan()` loads for a convolution, an STFT or a filterbank. Import this file dynamically, and nowhere else. */

import { convolution } from "../../runtime/plans/convolution.ts";
import { stream } from "../../runtime/plans/stream.ts";
import { SIGNAL_LIBRARY } from "../../templates/signal-library.ts";
import { resolve } from "../descriptor/resolve.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import { REDUCTIONS } from "../kernel/all-reductions.ts";
import type { Computation } from "../pipeline/computation.ts";
import { computationOfOp } from "../pipeline/ops/index.ts";

export const extensions = { convolution, stream };

export const support = { library: SIGNAL_LIBRARY, reductions: REDUCTIONS };

export const computationOf = (descriptor: ValidDescriptor): Computation => computationOfOp(resolve(descriptor));
