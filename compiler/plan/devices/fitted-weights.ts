// biome-ignore-all lint/suspicious/noApproximativeNumericConstant: fitted values resemble constants only by chance

import type { GpuName } from "../../descriptor/gpu.ts";
import type { CostWeights } from "../../recipe/device-model.ts";

/** Written by `npm run calibrate:fit`, from the benchmark page's reports. These replace a family's own. */
export const FITTED_WEIGHTS: Partial<Record<GpuName, CostWeights>> = {};
