/** Checks a descriptor against the schema, and words what is wrong with it. */
import * as v from "valibot";
import { LIMITS } from "./limits.ts";
import { nearestChoice, refuse, refuseSize } from "./refuse.ts";
import { descriptorSchema, OPS, type ValidDescriptor } from "./schema.ts";

type Issue = v.BaseIssue<unknown>;

const { input, output } = descriptorSchema.entries;
const FIELDS: Record<string, string[]> = {
  "": Object.keys(descriptorSchema.entries),
  "input.": Object.keys(input.wrapped.entries),
  "output.": Object.keys(output.wrapped.entries),
  "input.texture.": Object.keys(input.wrapped.entries.texture.wrapped.entries),
  "output.texture.": Object.keys(output.wrapped.entries.texture.wrapped.entries),
};

const REQUIRED: Record<string, string> = {
  op: `one of ${OPS.join(", ")}`,
  shape: "the input's shape, such as [1024] or [null, 256, 256]",
  format: 'a texture format, such as "rgba32float"',
};

const clip = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}...` : text);

function refuseUnknownField(parent: string, key: string): never {
  const homes = Object.keys(FIELDS).filter((prefix) => FIELDS[prefix].includes(key));
  const nearest = nearestChoice(key, FIELDS[parent]);
  const guesses = homes.length > 0 ? homes.map((home) => home + key) : nearest ? [parent + nearest] : [];
  const fix = guesses.length
    ? `Did you mean ${guesses.map((guess) => `\`${guess}\``).join(" or ")}?`
    : `The fields here are ${FIELDS[parent].join(", ")}.`;
  refuse(parent + clip(key), `is not a field of a descriptor. ${fix}`);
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

function refuseIssue(outermost: Issue): never {
  const { issue, keys } = likeliest(outermost);
  const field = nameOf(keys) || "descriptor";
  const got = clip(issue.received);
  const key = String(keys.at(-1));
  if (issue.type === "strict_object" && issue.expected === "never")
    refuseUnknownField(field.slice(0, field.length - key.length), key);
  if (issue.input === undefined && key in REQUIRED) refuse(field, `is missing. Give ${REQUIRED[key]}.`);
  if (ArrayBuffer.isView(issue.input)) refuse(field, `is a ${got}, but a descriptor is plain JSON. Use Array.from().`);
  switch (issue.type) {
    case "picklist": {
      const choices = String(issue.expected).slice(1, -1).replaceAll('"', "").split(" | ");
      const guess = typeof issue.input === "string" && nearestChoice(issue.input, choices);
      const hint = guess && guess !== issue.input ? ` Did you mean "${guess}"?` : "";
      return refuse(field, `is ${got}, but must be one of ${choices.join(", ")}.${hint}`);
    }
    case "integer":
      return refuse(field, `is ${got}, but must be a whole number.`);
    case "min_value":
      return refuse(field, `is ${got}, but must be at least ${issue.requirement}.`);
    case "max_value":
      return refuseSize(field, `is ${got}, above the limit of ${issue.requirement}. Use a smaller value.`);
    case "min_length":
      return refuse(field, "is empty, but must hold something.");
    case "max_length":
      return refuseSize(field, `has length ${got}, above the limit of ${issue.requirement}. Shorten it.`);
    default:
      return refuse(field, `is ${got}, but must be of type ${issue.expected}.`);
  }
}

/** Stops at once on a huge list, which the validator would copy before it measured it. */
function refuseBulk(descriptor: unknown): void {
  let budget = 2 * LIMITS.filterbankWeights;
  const visit = (value: unknown, keys: string[]): void => {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || keys.length > 4) return;
    if (!Array.isArray(value)) {
      for (const [key, child] of Object.entries(value)) visit(child, [...keys, key]);
      return;
    }
    budget -= value.length;
    if (budget < 0) {
      const limits = `${LIMITS.window} for a window and ${LIMITS.filterbankWeights} for a filterbank`;
      refuseSize(
        clip(keys.filter(Boolean).join(".")) || "descriptor",
        `holds too many values. The limit is ${limits}.`,
      );
    }
    for (const child of value) if (typeof child === "object") visit(child, [...keys, ""]);
  };
  visit(descriptor, []);
}

/** A copy of the descriptor, with its fields in the schema's order and none `undefined`. */
export function parse(descriptor: unknown): ValidDescriptor {
  refuseBulk(descriptor);
  const result = v.safeParse(descriptorSchema, descriptor, { abortEarly: true });
  if (result.success) return JSON.parse(JSON.stringify(result.output));
  // A misspelt `shape` is also a missing one, and the misspelling is the better thing to report.
  const keys =
    typeof descriptor === "object" && descriptor && !Array.isArray(descriptor) ? Object.keys(descriptor) : [];
  const unknown = keys.find((key) => !FIELDS[""].includes(key));
  return unknown === undefined ? refuseIssue(result.issues[0]) : refuseUnknownField("", unknown);
}
