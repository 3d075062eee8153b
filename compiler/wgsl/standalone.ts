/** f64 in a user's own shader, where the public names are the opaque types and their functions. */

import { OPAQUE_PREFIX, PUBLIC_NAMES } from "../../templates/f64/opaque.ts";
import { standalone } from "../../templates/index.ts";
import type { Library } from "../../templates/library.ts";
import { link } from "./link.ts";
import { declarationsOf } from "./reader/declarations.ts";
import { textOf, tokensOf } from "./reader/tokens.ts";

/** Hands each public name to its opaque version, and moves the kernels' version to a reserved name. */
export const STANDALONE_NAMES: ReadonlyMap<string, string> = new Map(
  PUBLIC_NAMES.flatMap((name) => [
    [OPAQUE_PREFIX + name, name],
    [name, `fft_raw_${name}`],
  ]),
);

/** The text of `f64Prelude`, given the prelude of an arithmetic and the library of its accuracy. */
export function standalonePrelude(arithmetic: string, library: Library): string {
  const opaqueNames = PUBLIC_NAMES.map((name) => OPAQUE_PREFIX + name);
  const declarations = declarationsOf(tokensOf(arithmetic + link(opaqueNames, standalone(library))));
  return `${declarations.map(({ tokens }) => textOf(tokens, (name) => STANDALONE_NAMES.get(name))).join("")}\n`;
}
