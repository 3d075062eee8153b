import { closest, distance } from "fastest-levenshtein";
import { DescriptorError, LimitError } from "../../runtime/errors.ts";

/** `complaint` continues the sentence that the field's name begins, and ends with the fix. */
export function refuse(field: string, complaint: string): never {
  throw new DescriptorError(`\`${field}\` ${complaint}`);
}

export function refuseSize(field: string, complaint: string): never {
  throw new LimitError(`\`${field}\` ${complaint}`);
}

/** The choice that `word` is most likely a misspelling of, if any is close. */
export function nearestChoice(word: string, choices: readonly string[]): string | undefined {
  const typed = word.slice(0, 64).toLowerCase();
  const lowered = choices.map((choice) => choice.toLowerCase());
  const nearest = closest(typed, lowered);
  const close = distance(typed, nearest) <= Math.max(1, Math.ceil(typed.length * 0.4));
  return close ? choices[lowered.indexOf(nearest)] : undefined;
}

export const showList = (values: readonly unknown[]): string => `[${values.map(String).join(", ")}]`;
