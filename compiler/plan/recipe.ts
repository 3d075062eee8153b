/** What planning yields: the plain data from which a variant's shaders are written. */
import type { OwnedBuffer } from "../../runtime/program.ts";
import type { DeviceModel } from "../recipe/device-model.ts";
import type { Pass, PassNotes } from "../recipe/pass.ts";
import type { Sequenced } from "./passes/schedule.ts";

export interface Recipe extends Sequenced<Pass> {
  device: DeviceModel;
  /** For people: the algorithm for each axis, and something on each pass. */
  algorithms: string[];
  notes: PassNotes[];
  /** The passes that compute what depends only on constants, and the lines of source that they come from. */
  setup: Sequenced<Pass> & { lines?: number[] };
  /** By the names that the passes know them by. Tables are not among them, as kernels ask for their own. */
  buffers: Record<string, OwnedBuffer>;
}
