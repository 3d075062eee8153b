/** What `plan()` loads for a convolution or an STFT. Import this file dynamically, and nowhere else. */
import { convolution } from "../../runtime/faces/convolution.ts";
import { stream } from "../../runtime/faces/stream.ts";
import { resolve } from "../descriptor/resolve.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import type { Computation } from "../pipeline/computation.ts";
import { computationOfOp } from "../pipeline/ops/index.ts";

export const extensions = { convolution, stream };

export const computationOf = (descriptor: ValidDescriptor): Computation => computationOfOp(resolve(descriptor));
