import type { Tree } from "@lezer/common";
import { parser } from "@lezer/python";
import { SOURCE_LIMITS } from "../limits.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import { withoutBarePoints } from "./literals.ts";
import { childrenOf, Reader } from "./reader.ts";
import { readBlock } from "./statements.ts";
import { SourceText } from "./text.ts";
import type { Statement } from "./tree.ts";

/** By default the parser guesses its way past a mistake, as an editor wants. */
const strictParser = parser.configure({ strict: true });

/** The parser also gives up on a valid expression that is very deep or long, but never within this many characters. */
const ALWAYS_PARSED = 2000;

function parseStrictly(text: SourceText): Tree {
  try {
    return strictParser.parse(withoutBarePoints(text.dedented));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const at = text.placeOf(Number(/\d+/.exec(error.message)?.[0]));
    if (at.column > ALWAYS_PARSED)
      refuseLimit("This line is too long or too deep to parse, or is not Python. Split it.", at);
    return refuse("This is not valid Python. Check the brackets, commas, colons and indentation up to here.", at);
  }
}

export function parseSource(source: string): Statement[] {
  if (source.length > SOURCE_LIMITS.characters) {
    const cause = `The source has ${source.length} characters, above the limit of ${SOURCE_LIMITS.characters}`;
    refuseLimit(`${cause}. Use loops, and pass long lists as constant inputs.`, { line: 1, column: 1 });
  }
  const text = new SourceText(source);
  const block = { indentation: text.margin, inLoop: false, inFunction: false };
  return readBlock(new Reader(text), childrenOf(parseStrictly(text).topNode), block);
}
