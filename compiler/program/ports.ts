/** The user's arrays as the runtime sees them. */
import type { Port } from "../../runtime/program.ts";
import { entryExtentOf } from "../descriptor/layout/entries.ts";
import type { Computation, Entries } from "../pipeline/computation.ts";

export function portsOf({ arrays }: Computation, entries: Entries): Record<string, Port> {
  const ports = Object.entries(arrays).flatMap(([id, { role, generated, integer: _, ...layout }]): [string, Port][] => {
    if (role === "state" || generated) return [];
    const extent = entryExtentOf(layout, entries.arrays.includes(id) ? entries.shape.length : 0);
    return [[id, { ...layout, role, ...extent }]];
  });
  return Object.fromEntries(ports);
}
