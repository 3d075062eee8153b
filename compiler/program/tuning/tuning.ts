/** The tuning file: for some descriptors, the recipe that measured fastest, which overrules the cost model's. */
import * as v from "valibot";
import { FftError, FormatError, LimitError } from "../../../runtime/errors.ts";
import type { Limits, Variant } from "../../../runtime/program.ts";
import { GPU_NAMES, type GpuName } from "../../descriptor/gpu.ts";
import { fits, limitsOf, TARGETS } from "../../descriptor/target.ts";
import type { Computation } from "../../pipeline/computation.ts";
import { computationOf } from "../../pipeline/index.ts";
import type { Recipe } from "../../plan/recipe.ts";
import { limitsBeside } from "../../wgsl/hooks/limits.ts";
import { generateKernels, type RecipeKernels } from "../kernels.ts";
import type { SupportCode } from "../support.ts";
import { writeVariant } from "../variant.ts";
import { type EntryHeader, entryError, recipeIn, type TuningEntry } from "./entry.ts";
import { FORMAT_1_FIELDS, type Format1Entry, migrateEntry } from "./format-1.ts";

/** Entries hold `Pass` values as they are, so a change to what one means needs a new format and a migration. */
const TUNING_FORMAT = 2;

/** Of any format. */
export interface Tuning {
  format: number;
  entries: EntryHeader[];
}

/** Every device has at least these, and the planner counts on them. */
const limitSchemas = () =>
  Object.entries(TARGETS.compat).map(([name, least]) => [name, v.pipe(v.number(), v.integer(), v.minValue(least))]);

const schemaOf = (format: number, fields: v.ObjectEntries) =>
  v.object({
    format: v.literal(format),
    entries: v.array(
      v.object({
        descriptor: v.record(v.string(), v.unknown()),
        limits: v.object(Object.fromEntries(limitSchemas())),
        ...fields,
      }),
    ),
  });

/** The checksum vouches for the other fields of an entry. */
const tuningSchema = v.variant("format", [
  schemaOf(1, FORMAT_1_FIELDS),
  schemaOf(TUNING_FORMAT, { checksum: v.string() }),
]);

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

const meaningOf = ({ op, descriptor, precision, arrays }: Computation): string =>
  JSON.stringify(op ? { ...op, descriptor: undefined } : [descriptor.source, precision, arrays]);

function computationIn({ descriptor }: EntryHeader): Computation {
  try {
    return computationOf(descriptor);
  } catch (error) {
    if (!(error instanceof FftError)) throw error;
    throw new FormatError(`The tuning has an entry with a faulty descriptor; remove it. ${error.message}`);
  }
}

/** Two descriptors are the same transform if they differ only in which defaults they spell out. */
function isFor(computation: Computation, entry: EntryHeader): boolean {
  const outward = ({ op, shape, source }: Computation["descriptor"]): string => JSON.stringify([op, shape, source]);
  return (
    outward(entry.descriptor) === outward(computation.descriptor) &&
    meaningOf(computationIn(entry)) === meaningOf(computation)
  );
}

/** An entry of a tuning in the present format. A migration plans, so only the entries that are needed get one. */
const upToDate = ({ format }: Tuning, entry: EntryHeader): TuningEntry =>
  format === 1 ? migrateEntry(entry as Format1Entry, computationIn(entry)) : (entry as TuningEntry);

const isSame = (a: Limits, b: Limits): boolean => fits(a, b) && fits(b, a);

const servesAll = ({ gpu, anyGpu }: EntryHeader): boolean => gpu === undefined || anyGpu === true;

const isReplacedBy = (computation: Computation, { limits, gpu }: EntryHeader, old: EntryHeader): boolean =>
  isSame(old.limits, limits) && (old.gpu === gpu || servesAll(old)) && isFor(computation, old);

/** The entries, in the present format, that stay when a transform is tuned anew for some limits and family. */
export function entriesBeside(tuning: Tuning | undefined, header: EntryHeader): TuningEntry[] {
  if (!tuning) return [];
  const computation = computationOf(header.descriptor);
  return tuning.entries.filter((old) => !isReplacedBy(computation, header, old)).map((old) => upToDate(tuning, old));
}

/** The entries that tuning a transform anew would replace. */
export function entriesLike({ entries }: Tuning, header: EntryHeader): EntryHeader[] {
  const computation = computationOf(header.descriptor);
  return entries.filter((old) => isReplacedBy(computation, header, old));
}

export const withoutEntry = (tuning: Tuning | undefined, header: EntryHeader): Tuning => ({
  format: TUNING_FORMAT,
  entries: entriesBeside(tuning, header),
});

/** A new entry takes the place of the one for the same transform, limits and family. */
export function withEntry(tuning: Tuning | undefined, entry: TuningEntry): Tuning {
  const computation = computationOf(entry.descriptor);
  const others = entriesBeside(tuning, entry);
  const place = tuning?.entries.findIndex((old) => isReplacedBy(computation, entry, old)) ?? -1;
  return { format: TUNING_FORMAT, entries: others.toSpliced(place < 0 ? others.length : place, 0, entry) };
}

export interface TunedVariant {
  recipe: Recipe;
  kernels: RecipeKernels;
  variant: Variant;
}

/** An entry is built within its own limits, so that it gives the very shaders that were timed. */
function build(computation: Computation, support: SupportCode, entry: TuningEntry): TunedVariant {
  const recipe = recipeIn(entry);
  const limits = limitsBeside(support.hooks, limitsOf(entry.limits));
  try {
    const kernels = generateKernels(computation, recipe, limits, support);
    return { recipe, kernels, variant: writeVariant(computation, recipe, limits, support, kernels).variant };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    throw entryError(entry, "does not fit its own limits");
  }
}

const entriesFor = (computation: Computation, tuning: Tuning): EntryHeader[] =>
  checkTuning(tuning).entries.filter((entry) => isFor(computation, entry));

/** The families for which a tuning has an entry of this transform. */
export function tunedFamilies(computation: Computation, tuning?: Tuning): GpuName[] {
  const entries = tuning === undefined ? [] : entriesFor(computation, tuning);
  return GPU_NAMES.filter((name) => entries.some(({ gpu }) => gpu === name));
}

/**
 * The family's entry for these very limits, or else its first whose shaders keep within them. With `borrows`, a family
 * that has no entry takes another's. Set it where only one family is planned for, or the tuning would go unused.
 */
export function tunedFor(
  computation: Computation,
  support: SupportCode,
  limits: Limits,
  { tuning, gpu, borrows }: { tuning?: Tuning; gpu: GpuName; borrows: boolean },
): TunedVariant | undefined {
  if (tuning === undefined) return undefined;
  const all = entriesFor(computation, tuning);
  // An entry of a family that this version does not know is reported when it is built.
  const serving = all.filter(
    (entry) => entry.gpu === gpu || servesAll(entry) || !GPU_NAMES.includes(entry.gpu as GpuName),
  );
  const entries = borrows && serving.length === 0 ? all : serving;
  const own = entries.find((entry) => isSame(entry.limits, limits));
  return (own ? [own] : entries)
    .map((entry) => build(computation, support, upToDate(tuning, entry)))
    .find(({ variant }) => fits(variant.limits, limits));
}
