/** What planning yields: the plain data from which a variant's shaders are written. */
import type { DeviceModel } from "../recipe/device-model.ts";
import type { Pass } from "../recipe/steps.ts";
import type { Boundary } from "./passes/boundary.ts";

export interface Recipe {
  device: DeviceModel;
  /** For people: the algorithm for each axis. */
  algorithms: string[];
  boundary: Boundary;
  passes: Pass[];
  /** The passes that compute a convolution kernel's spectrum. */
  setup: Pass[];
}
