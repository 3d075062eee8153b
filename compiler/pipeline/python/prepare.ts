/** The front end and its parser are loaded only when a pipeline is compiled. Only `planSync` and `fftgen/sync` import them outright. */
import { DescriptorError } from "../../../runtime/errors.ts";

type FrontEnd = typeof import("./lower.ts");

let loaded: FrontEnd | undefined;

/** Loads the Python parser, which only pipelines need. */
export async function preparePipelines(): Promise<void> {
  loaded ??= await import("./lower.ts");
}

/** For a caller that cannot wait, and so has imported it. */
export function provideFrontEnd(imported: FrontEnd): void {
  loaded = imported;
}

export const hasFrontEnd = (): boolean => loaded !== undefined;

export function frontEnd(): FrontEnd {
  if (loaded) return loaded;
  throw new DescriptorError(
    "Pipelines need the Python parser: `await preparePipelines()` once before you compile them.",
  );
}
