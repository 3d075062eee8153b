import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { FileError } from "../../../../runtime/errors.ts";

/** The library's own conversion would take `__proto__` for the prototype, and tell of no repeated key. */
function valueOfNode({ type, value, children = [] }: Node, repeatedKeys: Node[]): unknown {
  if (type === "array") return children.map((child) => valueOfNode(child, repeatedKeys));
  if (type !== "object") return value;
  const fields = new Map<string, unknown>();
  for (const property of children) {
    const [key, child] = property.children as Node[];
    if (fields.has(key.value)) repeatedKeys.push(key);
    fields.set(key.value, valueOfNode(child, repeatedKeys));
  }
  return Object.fromEntries(fields);
}

function placeOf(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
}

/** A damaged file could repeat a key without end. */
const MOST_WARNINGS = 10;

/**
 * JSON as people write it, with comments and trailing commas. Of two equal keys the last counts, with a warning.
 * `origin` names its source in a message.
 */
export function parseJson(text: string, origin: string): unknown {
  const errors: ParseError[] = [];
  const repeatedKeys: Node[] = [];
  let value: unknown;
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    if (errors.length === 0) value = valueOfNode(tree as Node, repeatedKeys);
  } catch {
    // The parser recurses, and otherwise reports rather than throws.
    throw new FileError(`${origin} is nested too deeply to be a config or a descriptor.`);
  }
  if (errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, " $&");
    throw new FileError(`${origin} is not valid JSON: ${cause.toLowerCase()} at ${placeOf(text, errors[0].offset)}.`);
  }
  for (const key of repeatedKeys.slice(0, MOST_WARNINGS)) {
    const name = JSON.stringify(key.value.slice(0, 60));
    console.error(
      `fftgen: warning: ${origin} repeats the key ${name} at ${placeOf(text, key.offset)}. Only the last counts.`,
    );
  }
  return value;
}
