import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { FileError } from "../../../runtime/errors.ts";

/** The parser would keep only the last of two equal keys, and would take `__proto__` for the object's prototype. */
function refuseLostKeys(text: string, origin: string): void {
  const keysOfOpenObjects: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void keysOfOpenObjects.push(new Set()),
    onObjectEnd: () => void keysOfOpenObjects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      const keys = keysOfOpenObjects[keysOfOpenObjects.length - 1];
      const refuse = (complaint: string): never => {
        throw new FileError(
          `${origin} has the key ${JSON.stringify(key.slice(0, 60))} at line ${line + 1}, ${complaint}`,
        );
      };
      if (keys.has(key)) refuse("for the second time in one object. Remove or rename one.");
      if (key === "__proto__") refuse("which JavaScript reserves. Rename it.");
      keys.add(key);
    },
  });
}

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
  if (errors.length === 0) {
    refuseLostKeys(text, origin);
    return value;
  }
  const lines = text.slice(0, errors[0].offset).split("\n");
  const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, " $&");
  const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
  throw new FileError(`${origin} is not valid JSON: ${cause.toLowerCase()} at ${place}.`);
}
