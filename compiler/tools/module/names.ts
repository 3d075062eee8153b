import { DescriptorError } from "../../../runtime/errors.ts";

/** No dot, slash, space or quote, so a name is harmless in a path and in a comment. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]{0,63}$/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

export function checkNames(names: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const refuse = (complaint: string): never => {
      throw new DescriptorError(`The name ${JSON.stringify(name.slice(0, 80))} ${complaint}`);
    };
    if (!NAME.test(name))
      refuse("cannot name a file. Use up to 64 letters, digits, _ and -, and choose the folder with `out`.");
    if (WINDOWS_DEVICE.test(name)) refuse("cannot name a file on Windows. Choose another.");
    const folded = name.normalize().toLowerCase();
    if (seen.has(folded)) refuse(`is the same file as "${seen.get(folded)}" on macOS and Windows. Rename one.`);
    seen.set(folded, name);
  }
}
