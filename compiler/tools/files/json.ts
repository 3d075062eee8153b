import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { FileError } from "../../../runtime/errors.ts";

/** JSON as people write it, with comments and trailing commas. `origin` names its source in a message. */
export function parseJson(text: string, origin: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    // The parser recurses, and otherwise reports rather than throws.
    throw new FileError(`${origin} is nested too deeply to be a config or a descriptor.`);
  }
  if (errors.length === 0) return value;
  const lines = text.slice(0, errors[0].offset).split("\n");
  const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, " $&");
  const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
  throw new FileError(`${origin} is not valid JSON: ${cause.toLowerCase()} at ${place}.`);
}
