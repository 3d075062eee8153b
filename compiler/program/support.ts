import type { DoubleSupport } from "../../runtime/program.ts";
import { DOUBLE_LIBRARY, SINGLE_LIBRARY } from "../../templates/index.ts";
import type { Library } from "../../templates/library.ts";
import type { Computation } from "../pipeline/computation.ts";
import { doubleSupport } from "../wgsl/doubles.ts";
import { type Hooks, readHooks } from "../wgsl/hooks/hooks.ts";

/** The WGSL of a program that is not generated: ours from `templates/`, and the user's. */
export interface SupportCode {
  library: Library;
  hooks?: Hooks;
  doubles?: DoubleSupport;
}

export function supportOf({ op, precision, arrays }: Computation): SupportCode {
  const hooks = readHooks(op);
  if (precision !== "f64") return { library: SINGLE_LIBRARY, hooks };
  return { library: DOUBLE_LIBRARY, hooks, doubles: doubleSupport(Object.values(arrays).some(({ pairs }) => pairs)) };
}
