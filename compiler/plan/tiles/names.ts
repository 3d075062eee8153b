/**
 * A pass's choices in one short line, such as `32, 16* by 16 x 8`, and the way back. Tuning files store these names, so
 * reading one depends on neither the cost model nor what the search happens to try.
 */
import { productOf } from "../../math/number-theory.ts";
import { LINE, type Pass } from "../../recipe/steps.ts";
import { LARGEST_RADIX } from "../algorithms/lengths.ts";
import type { Machine } from "../machine.ts";
import type { PlacedPass } from "../passes/buffers.ts";
import type { RadixSchedule } from "./radices.ts";
import { type CostedPass, STAGINGS, TileSpace } from "./space.ts";
import { type Run, signatureOf } from "./stages.ts";

const shortName = (dim: string): string => dim.slice("axis".length);

/** A star marks lanes that run across lines. */
export function describeTile({ steps, threadsPerLine, linesPerTile, halved, holdsChannels }: Pass): string {
  const dims = new Set(steps.flatMap((step) => (step.kind === "stage" ? step.operations.map(({ dim }) => dim) : [])));
  const stages = steps.flatMap((step) => {
    if (step.kind !== "stage") return [];
    const radices = step.operations.map((each) =>
      each.kind === "realPostprocess" ? "mirror" : `${each.radix}${dims.size > 1 ? `:${shortName(each.dim)}` : ""}`,
    );
    return [(radices.join("x") || "deal") + (step.lanes[0] === LINE ? "*" : "")];
  });
  return `${stages.join(", ")} by ${threadsPerLine} x ${linesPerTile}${halved ? ", halved" : ""}${holdsChannels ? ", all channels" : ""}`;
}

/** Takes a run's stages from the front of `words`. */
function takeSchedule(run: Run, words: string[]): RadixSchedule | undefined {
  const schedule: RadixSchedule = [];
  const isDone = (): boolean => run.every(({ size }, dim) => productOf(schedule.map((stage) => stage[dim])) === size);
  while (!isDone()) {
    const butterflies = words
      .shift()
      ?.split("x")
      .map((word) => word.split(":"));
    if (!butterflies) return undefined;
    const radices = run.map(({ dim }) =>
      Number(butterflies.find(([, name = shortName(dim)]) => name === shortName(dim))?.[0] ?? 1),
    );
    if (!(radices.every(Number.isInteger) && productOf(radices) <= LARGEST_RADIX)) return undefined;
    schedule.push(radices);
  }
  return run[0].transposed ? schedule.reverse() : schedule;
}

/** The way to run a draft that has this name, if the machine can run it. */
export function passNamed(draft: PlacedPass, machine: Machine, name: string): CostedPass | undefined {
  const [, stages, threadsPerLine, lines, halved, channels] =
    /^(.+) by ([1-9]\d*) x ([1-9]\d*)(, halved)?(, all channels)?$/.exec(name) ?? [];
  if (!stages) return undefined;
  const words = stages
    .replaceAll("*", "")
    .split(", ")
    .filter((word) => /^\d/.test(word));
  const space = new TileSpace(draft, machine, channels !== undefined);
  const schedules = new Map<string, RadixSchedule>();
  for (const run of space.runs) {
    const schedule = takeSchedule(run, words);
    if (!schedule) return undefined;
    schedules.set(signatureOf(run), schedule);
  }
  const workgroup = { lines: Number(lines), threadsPerLine: Number(threadsPerLine), halved: halved !== undefined };
  return STAGINGS.flatMap((staging) => space.ways(schedules, staging, workgroup))
    .map(({ build }) => build())
    .find(({ pass }) => describeTile(pass) === name);
}
