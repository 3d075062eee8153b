/** A bundler's minifier leaves strings alone, so the plugin takes the comments and blanks out of the shaders in them. */
import type { Dispatch, Program } from "../../../runtime/program.ts";
import { tokensOf } from "../../wgsl/reader/tokens.ts";

/** Two tokens that would be read as one without a blank, as in `let x`, `a - -b` and `array<u32> = `. */
const WOULD_MERGE = /^(\p{XID_Continue}{2}|[-+*/%&|^!=<>]{2})$/u;

export function compactWgsl(code: string): string {
  let last = "";
  const parts = tokensOf(code).map(({ text, before }) => {
    const blank = before && WOULD_MERGE.test(last + text[0]) ? " " : "";
    last = text[text.length - 1];
    return blank + text;
  });
  // The line break at the end makes `programSource` store equal shaders once.
  return `${parts.join("")}\n`;
}

/** A shader with hooks keeps its lines, by which a mistake in a hook is reported. */
const compactDispatch = (dispatch: Dispatch): Dispatch =>
  dispatch.hooks ? dispatch : { ...dispatch, code: compactWgsl(dispatch.code) };

export const withCompactShaders = (program: Program): Program => ({
  ...program,
  variants: program.variants.map((variant) => ({
    ...variant,
    dispatches: variant.dispatches.map(compactDispatch),
    setup: variant.setup.map(compactDispatch),
  })),
});
