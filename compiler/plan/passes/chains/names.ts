/** Names a pass's dimensions: all its members call a line by the same name, which no other dimension has. */
import { axisName } from "../../../recipe/shape.ts";
import type { Group, Seat } from "../fusion/groups.ts";

export const lineNamesOf = ({ seats }: Group): string[] =>
  (seats.find(({ member }) => member.node.operation.kind === "work") ?? seats[0]).lines.map(
    ({ name, from, to }, line) => name ?? axisName(to ?? from ?? line),
  );

const apartFromLines = (name: string, lineNames: string[]): string =>
  lineNames.includes(name) ? `${name}_held` : name;

/** For a node with `rank` axes, given the axis of each line. */
export function namesAlongLines(rank: number, lineAxes: (number | undefined)[], lineNames: string[]): string[] {
  return Array.from(
    { length: rank },
    (_, axis) => lineNames[lineAxes.indexOf(axis)] ?? apartFromLines(axisName(axis), lineNames),
  );
}

/** From a transform's own names to the pass's. */
export const renamingOf =
  ({ lines }: Seat, lineNames: string[]) =>
  (own: string): string =>
    lineNames[lines.findIndex(({ name }) => name === own)] ?? apartFromLines(own, lineNames);

/** Steps name a dimension under `name`, `dim` or `strip`. A formula or a filterbank names none. */
export function renamed<Steps>(steps: Steps, rename: (own: string) => string): Steps {
  const visit = (value: unknown, key: string): unknown => {
    if (typeof value === "string") return ["name", "dim", "strip"].includes(key) ? rename(value) : value;
    if (typeof value !== "object" || key === "by" || key === "rows") return value;
    if (key === "window" && "kind" in (value as object)) return value;
    if (Array.isArray(value)) return value.map((each) => visit(each, key));
    return Object.fromEntries(Object.entries(value as object).map(([inner, each]) => [inner, visit(each, inner)]));
  };
  return visit(steps, "") as Steps;
}
