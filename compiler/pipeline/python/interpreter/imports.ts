/** `import`. A module that pipelines lack may be imported, as pasted scripts do, but not used. */
import { clip } from "../../../descriptor/options.ts";
import { memberOf, type Namespace } from "../names/modules.ts";
import { refuse } from "../refusal.ts";
import type { Import } from "../syntax/tree.ts";
import { Module, Unsupported, type Value } from "../values/values.ts";

function resolve({ modules }: Namespace, [root, ...path]: string[]): Value {
  const unsupported = new Unsupported(
    `\`${clip([root, ...path].join("."))}\` is not supported in a pipeline. Use NumPy, SciPy and math.`,
  );
  const step = (owner: Value, name: string): Value => (owner instanceof Module ? memberOf(owner, name) : unsupported);
  return path.reduce(step, modules.get(root) ?? unsupported);
}

/** The names that an import binds. */
export function imported(namespace: Namespace, { module, member, alias }: Import): [string, Value][] {
  if (member === undefined) return [[alias ?? module[0], resolve(namespace, alias ? module : module.slice(0, 1))]];
  if (member !== "*") return [[alias ?? member, resolve(namespace, [...module, member])]];
  const source = resolve(namespace, module);
  if (source instanceof Module) return [...source.members];
  return refuse(`\`import *\` from \`${clip(module.join("."))}\` could change what any name means. Remove it.`);
}
