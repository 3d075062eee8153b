/** Times several ways to do one case side by side, and checks the result of each against the reference. */
import { toleranceOf } from "../../../compiler/api/verify/plain/tolerance.ts";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { reference } from "../../../compiler/reference/index.ts";
import { tensor } from "../../support/noise.ts";
import type { CpuBench } from "../bench.ts";
import type { Case } from "../cases.ts";
import type { Row } from "../report.ts";
import { bestMicroseconds } from "../wall-time.ts";
import type { Floats } from "./cases.ts";
import type { Contender } from "./lines.ts";

/** A peer need only be right, not as accurate as fftgen must be. */
const PEER_TOLERANCE = { f32: 1e-5, f64: 1e-8 };

/** Gives the relative L2 error of an interleaved result. */
export function judgeOf(descriptor: Descriptor, input: Floats): (result: Floats) => number {
  const { re, im } = reference(descriptor, tensor(descriptor.shape, input));
  return (result) => {
    let [difference, size] = [0, 0];
    for (let bin = 0; bin < re.length; bin++) {
      difference += (result[2 * bin] - re[bin]) ** 2 + (result[2 * bin + 1] - im[bin]) ** 2;
      size += re[bin] ** 2 + im[bin] ** 2;
    }
    return Math.sqrt(difference / size);
  };
}

export const boundOf = (descriptor: Descriptor): number => toleranceOf(resolve(descriptor), "native").tolerance;

export interface Finish {
  name: string;
  us: number;
  error?: number;
}

export interface Race {
  ours: Finish[];
  /** Those that were right, the fastest first. */
  peers: Finish[];
  failure?: string;
  note?: string;
}

export async function race(
  { budgetMs, verify }: CpuBench,
  descriptor: Descriptor,
  input: Floats,
  ours: Record<string, Contender>,
  peers: Record<string, Contender | undefined>,
): Promise<Race> {
  const entrants = Object.entries({ ...ours, ...peers }).filter(([, contender]) => contender);
  try {
    const times = await bestMicroseconds(
      entrants.map(([, { run }]) => run),
      budgetMs,
    );
    const errorOf = verify ? judgeOf(descriptor, input) : undefined;
    const finishes = entrants.map(([name, { result }], at) => ({ name, us: times[at], error: errorOf?.(result()) }));
    const bound = (name: string) =>
      name in ours ? boundOf(descriptor) : PEER_TOLERANCE[descriptor.precision ?? "f32"];
    const wrong = finishes.filter(({ name, error }) => verify && !(error <= bound(name))).map(({ name }) => name);
    const blame = (among: object, words: string) => {
      const names = wrong.filter((name) => name in among);
      return names.length > 0 ? `${words}: ${names.join("; ")}` : undefined;
    };
    return {
      ours: finishes.filter(({ name }) => name in ours),
      peers: finishes.filter(({ name }) => name in peers && !wrong.includes(name)).sort((a, b) => a.us - b.us),
      failure: blame(ours, "WRONG"),
      note: blame(peers, "Wrong, and left out"),
    };
  } finally {
    for (const [, contender] of entrants) contender.destroy?.();
  }
}

/** A case that throws becomes a failed row. */
export async function rowsFor(cases: Case[], measure: (each: Case) => Promise<Row>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const each of cases) {
    const measured = await measure(each).catch((error) => ({ failure: String(error) }));
    rows.push({ group: each.group, name: each.name, ...measured });
  }
  return rows;
}
