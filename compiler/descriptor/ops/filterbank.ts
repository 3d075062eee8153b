import { LIMITS } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { refuse, refuseSize } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";
import type { ResolvedOp } from "./resolved-op.ts";

const FIELD = "output.filterbank";

/** Checks the filterbank. With `output.shift` the user's columns follow the shifted bins, so they are put back in order. */
export function filterbankOf({ output }: ValidDescriptor, resolved: ResolvedOp): Problem["filterbank"] {
  if (!output?.filterbank) return undefined;
  const { filterbank: rows, value = "complex", shift } = output;
  const axis = resolved.binAxis;
  if (value === "complex") refuse(FIELD, 'weighs real values. Set `output.value`, for instance to "power".');
  if (value === "phase") refuse(FIELD, 'cannot add up angles. Remove it, or set `output.value` to "power" or "db".');
  if (axis === undefined)
    refuse(FIELD, "weighs the bins of one axis, but several are transformed. List one in `axes`.");
  const bins = resolved.output.shape[axis] as number;
  const ragged = rows.findIndex((row) => row.length !== bins);
  if (ragged >= 0) refuse(`${FIELD}[${ragged}]`, `has ${rows[ragged].length} weights. Give ${bins}, one per bin.`);
  if (rows.length * bins > LIMITS.filterbankWeights) {
    refuseSize(FIELD, `has ${rows.length * bins} weights, above the limit of ${LIMITS.filterbankWeights}. Use fewer.`);
  }
  const negative = value === "db" ? rows.findIndex((row) => row.some((weight) => weight < 0)) : -1;
  if (negative >= 0) {
    refuse(
      `${FIELD}[${negative}]`,
      'has a negative weight, so its band may have no level. Use "power" rather than "db".',
    );
  }
  if (!shift || resolved.task.kind === "real") return { axis, rows };
  return { axis, rows: rows.map((row) => row.map((_, bin) => row[(bin + (bins >> 1)) % bins])) };
}
