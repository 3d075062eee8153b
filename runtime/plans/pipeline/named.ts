/** From the user's names to the ports' ids, and back. A name may be `__proto__` or `constructor`, so only own keys count. */
import { idsOf, labelOf, type Offsets, type PortValues } from "../../binding/job.ts";
import { checkInteger, checkNames } from "../../checks.ts";
import type { Program, Role } from "../../program.ts";

/** Refuses names that the role's ports lack. `what` is the argument's name. */
export function byId(program: Program, role: Role, what: string, named: unknown = {}): PortValues {
  const ids = idsOf(program, role);
  const nameOf = (id: string): string => program.ports[id].name;
  checkNames(what, named, ids.map(nameOf));
  const given = new Map(Object.entries(named as object));
  return Object.fromEntries(ids.map((id) => [id, given.get(nameOf(id))]));
}

export const byName = <Value>(program: Program, role: Role, valueFor: (id: string) => Value): Record<string, Value> =>
  Object.fromEntries(idsOf(program, role).map((id) => [program.ports[id].name, valueFor(id)]));

export function offsetsById(program: Program, role: Role, named: unknown): Offsets {
  const offsets = byId(program, role, `${role}Offsets`, named);
  for (const [id, offset] of Object.entries(offsets)) {
    if (offset !== undefined) checkInteger(`${role}Offsets.${program.ports[id].name}`, offset);
  }
  return offsets as Offsets;
}

export const labelOfId = (program: Program, id: string): string => labelOf(program, program.ports[id]);
