/** The tuning file: for some descriptors, the choice that measured fastest, which overrules the cost model's. */
import * as v from "valibot";
import { FftError, FormatError, LimitError } from "../../runtime/errors.ts";
import type { Limits, Variant } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { resolve } from "../descriptor/resolve.ts";
import { fits, limitsOf, TARGETS } from "../descriptor/target.ts";
import { type Choice, describeChoice, recipeOf } from "../plan/choice.ts";
import { Planner, type Recipe } from "../plan/planner.ts";
import { type Hooks, limitsBeside } from "../wgsl/hooks/hooks.ts";
import { writeVariant } from "./variant.ts";

const TUNING_FORMAT = 1;

export interface TuningEntry extends Choice {
  descriptor: Record<string, unknown>;
  limits: Limits;
  /** For people: where it was timed, and what it and the cost model's choice took there. */
  measured?: { adapter: string; microseconds: number; defaultMicroseconds: number };
}

export interface Tuning {
  format: number;
  entries: TuningEntry[];
}

/** Every device has at least these, and the planner counts on them. */
const limitSchemas = () =>
  Object.entries(TARGETS.compat).map(([name, least]) => [name, v.pipe(v.number(), v.integer(), v.minValue(least))]);

const tuningSchema = v.object({
  format: v.literal(TUNING_FORMAT),
  entries: v.array(
    v.object({
      descriptor: v.record(v.string(), v.unknown()),
      limits: v.object(Object.fromEntries(limitSchemas())),
      algorithms: v.array(v.string()),
      passes: v.array(v.string()),
    }),
  ),
});

export function checkTuning(given: unknown): Tuning {
  const [issue] = v.safeParse(tuningSchema, given, { abortEarly: true }).issues ?? [];
  if (!issue) return given as Tuning;
  const field = v.getDotPath(issue);
  if (field === "format" && typeof issue.input === "number" && issue.input > TUNING_FORMAT)
    throw new FormatError(
      `This tuning has format ${issue.input}, but ${TUNING_FORMAT} is the newest known. Update fftgen.`,
    );
  const fault = `${field ? `\`${field}\`` : "it"} is ${issue.received.slice(0, 60)}, but must be ${issue.expected}`;
  throw new FormatError(`This is no tuning: ${fault}. Give the JSON that \`fftgen tune\` wrote, parsed.`);
}

const meaningOf = ({ descriptor, ...meaning }: Problem): string => JSON.stringify(meaning);

/** Two descriptors are the same transform if they differ only in which defaults they spell out. */
function isFor(problem: Problem, { descriptor }: TuningEntry): boolean {
  const outward = ({ op, shape }: Problem["descriptor"]): string => JSON.stringify([op, shape]);
  if (outward(descriptor) !== outward(problem.descriptor)) return false;
  try {
    return meaningOf(resolve(descriptor)) === meaningOf(problem);
  } catch (error) {
    if (!(error instanceof FftError)) throw error;
    throw new FormatError(`The tuning has an entry with a faulty descriptor; remove it. ${error.message}`);
  }
}

const isSame = (a: Limits, b: Limits): boolean => fits(a, b) && fits(b, a);

/** A new entry takes the place of the one for the same transform and limits. */
export function withEntry(tuning: Tuning | undefined, entry: TuningEntry): Tuning {
  const problem = resolve(entry.descriptor);
  const entries = tuning?.entries ?? [];
  const place = entries.findIndex((old) => isSame(old.limits, entry.limits) && isFor(problem, old));
  return { format: TUNING_FORMAT, entries: place < 0 ? [...entries, entry] : entries.with(place, entry) };
}

export interface Planned {
  recipe: Recipe;
  /** What the recipe was planned within: a target's limits, less what the hooks take. */
  limits: Limits;
  variant: Variant;
}

/** An entry is built within its own limits, so that it gives the very shaders that were timed. */
function build(problem: Problem, hooks: Hooks | undefined, entry: TuningEntry): Planned {
  const limits = limitsBeside(hooks, limitsOf(entry.limits));
  try {
    const recipe = recipeOf(new Planner(problem, limits), entry);
    if (recipe) return { recipe, limits, variant: writeVariant(problem, recipe, limits, hooks).variant };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
  }
  const { op, shape } = entry.descriptor;
  throw new FormatError(
    `The tuning of ${op} ${JSON.stringify(shape)} chooses "${describeChoice(entry).slice(0, 300)}", which this release cannot build. Run \`fftgen tune\` again, or remove the entry.`,
  );
}

/** The entry for these very limits, or else the first whose shaders keep within them. */
export function tunedFor(
  problem: Problem,
  hooks: Hooks | undefined,
  limits: Limits,
  tuning?: Tuning,
): Planned | undefined {
  if (tuning === undefined) return undefined;
  const entries = checkTuning(tuning).entries.filter((entry) => isFor(problem, entry));
  const own = entries.find((entry) => isSame(entry.limits, limits));
  return (own ? [own] : entries)
    .map((entry) => build(problem, hooks, entry))
    .find(({ variant }) => fits(variant.limits, limits));
}
