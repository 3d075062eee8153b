/** Programs that the first release stored, and their migration. Nothing else in the runtime knows this format. */
import { kindOf } from "../checks.ts";
import { FormatError } from "../errors.ts";
import { type OwnedBuffer, type Port, PROGRAM_FORMAT, type Program, type Role, type Variant } from "../program.ts";

const ROLES: Record<PortId, Role> = { input: "input", output: "output", kernel: "constant" };

type PortId = "input" | "output" | "kernel";

interface Variant1 extends Omit<Variant, "buffers" | "sequence" | "setupSequence"> {
  buffers: (OwnedBuffer | { kind: "spectrum"; bytes: number })[];
  /** What the set-up needs in each scratch buffer. */
  setupScratchBytes: number;
}

interface Program1
  extends Omit<Program, "format" | "ports" | "variants">,
    Partial<Record<PortId, Omit<Port, "name" | "role">>> {
  format: 1;
  variants: Variant1[];
}

/** A program in any format that `load` reads. */
export type StoredProgram = Program | Program1;

const migrateVariant = ({ setupScratchBytes: setupBytes, ...variant }: Variant1): Variant => ({
  ...variant,
  buffers: variant.buffers.map((buffer) => {
    if (buffer.kind === "spectrum") return { ...buffer, kind: "constant" };
    return buffer.kind === "scratch" ? { ...buffer, setupBytes } : buffer;
  }),
  sequence: [...variant.dispatches.keys()],
  setupSequence: [...variant.setup.keys()],
});

export function currentProgram(stored: StoredProgram): Program {
  const format: unknown = stored?.format;
  if (format === undefined) {
    throw new FormatError(
      `program is ${kindOf(stored)}, with no format: pass what compile() gives, or its parsed JSON.`,
    );
  }
  if (format !== 1 && format !== PROGRAM_FORMAT) {
    throw new FormatError(`This runtime reads formats up to ${PROGRAM_FORMAT}, not ${format}: generate again.`);
  }
  if (stored.format !== 1) return stored;
  const { input, output, kernel, ...program } = stored;
  const ports: Program["ports"] = {};
  for (const [name, port] of Object.entries({ input, output, kernel })) {
    if (port) ports[name] = { ...port, name, role: ROLES[name as PortId] };
  }
  return { ...program, format: PROGRAM_FORMAT, ports, variants: stored.variants.map(migrateVariant) };
}
