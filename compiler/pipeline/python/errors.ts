/** The error that a user sees: its place, its cause and fix, and the line with a mark under the place. */
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { SOURCE_LIMITS } from "./limits.ts";
import { type Place, Refusal } from "./refusal.ts";
import { linesOf } from "./syntax/text.ts";
import type { Context } from "./values/context.ts";

/** `reason` is the message without the place. */
export type SourceError = (DescriptorError | LimitError) & Place & Pick<Refusal, "lateInputs"> & { reason: string };

/** How much of a long line is shown on each side of the place. */
const EXCERPT_REACH = 60;

function excerpt(source: string, { line, column }: Place): string {
  const text = linesOf(source.slice(0, SOURCE_LIMITS.characters))[line - 1] ?? "";
  const visible = (part: string): string => part.replace(/\p{Cc}/gu, " ");
  const before = visible(text.slice(Math.max(0, column - 1 - EXCERPT_REACH), column - 1)).trimStart();
  const after = visible(text.slice(column - 1, column + EXCERPT_REACH));
  return `\n  ${before}${after}\n  ${" ".repeat(before.length)}^`;
}

/** Gives back any error that is not the source's fault. */
export function located(error: unknown, source: string, context: Context): unknown {
  const isRefusal = error instanceof Refusal;
  // The checks that pipelines share with descriptors throw the other two.
  if (!isRefusal && !(error instanceof DescriptorError) && !(error instanceof LimitError)) return error;
  const { line, column } = (isRefusal && !context.libraryFunction && error.at) || context.at;
  const inside = context.libraryFunction ? `, in \`${context.libraryFunction}\`` : "";
  const message = `\`source\` line ${line}, column ${column}${inside}: ${error.message}${excerpt(source, { line, column })}`;
  const isLimit = isRefusal ? error.isLimit : error instanceof LimitError;
  const lateInputs = isRefusal ? error.lateInputs : [];
  return Object.assign(new (isLimit ? LimitError : DescriptorError)(message), {
    line,
    column,
    lateInputs,
    reason: error.message,
  }) satisfies SourceError;
}
