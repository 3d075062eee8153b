/** `fftgen/config`: types for `fftgen.config.ts`. */
import type { Config } from "./settings.ts";

export type { Config };

/** Returns its argument, which an editor can then check and complete. */
export const defineConfig = (config: Config): Config => config;
