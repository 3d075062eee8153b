/** Checks a public function's arguments against a valibot schema, and words what is wrong with them. */
import * as v from "valibot";
import { nearestChoice, refuse, refuseSize } from "./refuse.ts";
import { WINDOW_CHOICES } from "./windows.ts";

type Issue = v.BaseIssue<unknown>;

/** What the messages call the value under check, and its keys. */
export interface Wording {
  /** The whole value: "descriptor", "options". */
  name: string;
  /** One of its keys, to follow "is not": "a field of a descriptor", "an option of plan". */
  member: string;
  /** What to give for a required key that is missing. */
  required?: Record<string, string>;
  /** Follows the complaint about a typed array where the schema has none. */
  typedArrayAdvice?: string;
}

export const clip = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}...` : text);

/** The keys of each object in a schema, by the prefix of their paths: "", "input." and so on. */
function keysByPrefix(schema: object, prefix = "", found = new Map<string, string[]>()): Map<string, string[]> {
  const { entries, wrapped, options } = schema as { entries?: v.ObjectEntries; wrapped?: object; options?: object[] };
  if (wrapped) keysByPrefix(wrapped, prefix, found);
  for (const option of options ?? []) keysByPrefix(option, prefix, found);
  if (entries) found.set(prefix, Object.keys(entries));
  for (const [key, child] of Object.entries(entries ?? {})) keysByPrefix(child, `${prefix}${key}.`, found);
  return found;
}

function refuseUnknownKey(schema: object, { member }: Wording, parent: string, key: string): never {
  const keys = keysByPrefix(schema);
  const siblings = keys.get(parent) ?? [];
  const homes = [...keys].filter(([, names]) => names.includes(key)).map(([prefix]) => prefix + key);
  const nearest = siblings.length > 0 && nearestChoice(key, siblings);
  const guesses = homes.length > 0 ? homes : nearest ? [parent + nearest] : [];
  const listing = siblings.length > 0 ? `The fields here are ${siblings.join(", ")}.` : "Remove it.";
  const fix = guesses.length > 0 ? `Did you mean ${guesses.map((guess) => `\`${guess}\``).join(" or ")}?` : listing;
  refuse(parent + clip(key), `is not ${member}. ${fix}`);
}

/** Of a union's alternatives, the one that got furthest is what the user meant. */
function likeliest(issue: Issue): { issue: Issue; keys: unknown[] } {
  const keys = issue.path?.map(({ key }) => key) ?? [];
  const progress = (found: { issue: Issue; keys: unknown[] }): number =>
    2 * found.keys.length +
    Number(
      found.issue.kind === "validation" || (typeof found.issue.input === "string" && found.issue.type === "picklist"),
    );
  const best = issue.issues?.map(likeliest).sort((a, b) => progress(b) - progress(a))[0];
  return best && progress(best) > 0 ? { issue: best.issue, keys: [...keys, ...best.keys] } : { issue, keys };
}

const nameOf = (keys: unknown[]): string =>
  keys.map((key, depth) => (typeof key === "number" ? `[${key}]` : depth ? `.${key}` : key)).join("");

function refuseIssue(schema: object, wording: Wording, outermost: Issue): never {
  const { issue, keys } = likeliest(outermost);
  const field = nameOf(keys) || wording.name;
  const got = clip(issue.received);
  const key = String(keys.at(-1));
  if (issue.type === "strict_object" && issue.expected === "never")
    refuseUnknownKey(schema, wording, field.slice(0, field.length - key.length), key);
  const isMissing = issue.input === undefined && keys.length > 0 && typeof keys.at(-1) === "string";
  if (isMissing) refuse(field, `is missing. Give ${wording.required?.[key] ?? "it a value"}.`);
  if (ArrayBuffer.isView(issue.input) && wording.typedArrayAdvice)
    refuse(field, `is a ${got}, but ${wording.typedArrayAdvice}`);
  switch (issue.type) {
    case "picklist": {
      const choices = String(issue.expected).slice(1, -1).replaceAll('"', "").split(" | ");
      // A similar name often means something else, as "hfft" and "fft" do, so only the case is ever corrected.
      const lowered = String(issue.input).toLowerCase();
      const guess = choices.find((choice) => choice.toLowerCase() === lowered && choice !== String(issue.input));
      const listing = keys.includes("window")
        ? `${WINDOW_CHOICES}, or a list of the window's values`
        : choices.join(", ");
      const hint = guess ? ` Did you mean "${guess}"?` : "";
      return refuse(field, `is ${got}, but must be one of ${listing}.${hint}`);
    }
    case "integer":
    case "safe_integer":
      return refuse(field, `is ${got}, but must be a whole number.`);
    case "finite":
      return refuse(field, `is ${got}, but must be finite.`);
    case "min_value":
      return refuse(field, `is ${got}, but must be at least ${issue.requirement}.`);
    case "gt_value":
      return refuse(field, `is ${got}, but must be above ${issue.requirement}.`);
    case "max_value":
      return refuseSize(field, `is ${got}, above the limit of ${issue.requirement}. Use a smaller value.`);
    case "min_length":
      return refuse(field, "is empty, but must hold something.");
    case "max_length":
      return refuseSize(field, `has length ${got}, above the limit of ${issue.requirement}. Shorten it.`);
    case "custom":
    case "check":
      return refuse(field, `is ${got}, but must be ${issue.message}.`);
    default:
      return refuse(field, `is ${got}, but must be of type ${issue.expected}.`);
  }
}

export function checkChoice<Choice extends string>(field: string, choices: readonly Choice[], given: unknown): Choice {
  if (choices.includes(given as Choice)) return given as Choice;
  return refuse(field, `is "${clip(String(given))}", but must be one of ${choices.join(", ")}.`);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** The schema's output for a value, or a `DescriptorError` (a `LimitError` past a maximum) that names the field. */
export function parseWith<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  wording: Wording,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  // A misspelt key may also be a missing one, and the misspelling is the better thing to report.
  const known = keysByPrefix(schema).get("");
  const unknown = known && isRecord(value) ? Object.keys(value).find((key) => !known.includes(key)) : undefined;
  if (unknown !== undefined) refuseUnknownKey(schema, wording, "", unknown);
  return refuseIssue(schema, wording, result.issues[0]);
}

/**
 * Checks the options of the function `caller` against a `v.strictObject`. Only `undefined` means absent, for the whole
 * object or for one key. The message of a `v.custom` or `v.check` in the schema follows "must be".
 */
export function parseOptions<Schema extends v.GenericSchema>(
  caller: string,
  schema: Schema,
  options: unknown = {},
): v.InferOutput<Schema> {
  if (!isRecord(options)) {
    const got = typeof options === "object" && options !== null ? "a list" : clip(String(options));
    const keys = keysByPrefix(schema).get("") ?? [];
    refuse("options", `is ${got}, but ${caller} takes an object: { ${keys.join(", ")} }.`);
  }
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  return parseWith(schema, given, { name: "options", member: `an option of ${caller}` });
}

/** Checks one positional argument, which the messages call `name`. */
export function parseArgument<Schema extends v.GenericSchema>(
  name: string,
  schema: Schema,
  value: unknown,
): v.InferOutput<Schema> {
  const named = v.strictObject({ [name]: schema as v.GenericSchema });
  return parseWith(named, { [name]: value }, { name, member: `a field of ${name}` })[name];
}

/** A schema that checks only the options' names, for values that the code which uses them checks. */
export const namesOnly = (names: string[]): v.GenericSchema =>
  v.strictObject(Object.fromEntries(names.map((name) => [name, v.optional(v.unknown())])));
