import type { Extension } from "../context.ts";
import { convolution } from "../plans/convolution.ts";
import { pipeline } from "../plans/pipeline/pipeline.ts";
import { stream } from "../plans/stream.ts";
import { doubles } from "./doubles.ts";
import { expressions } from "./expressions.ts";
import { hooks } from "./hooks.ts";
import { limbs } from "./limbs.ts";
import { passes } from "./passes.ts";
import { primes } from "./primes.ts";
import { strides } from "./strides.ts";
import { textures } from "./textures.ts";
import { windows } from "./windows.ts";
import { zeroing } from "./zeroing.ts";

/** Enough to load any program. */
export const allExtensions: readonly Extension[] = [
  convolution,
  doubles,
  expressions,
  hooks,
  limbs,
  pipeline,
  primes,
  passes,
  stream,
  strides,
  textures,
  windows,
  zeroing,
];
