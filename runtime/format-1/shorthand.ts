/** Modules stored by earlier releases import these to rebuild the repetitive lines of their shaders. New ones do not. */

/** A run of similar lines. */
export const times = (count: number, text: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => text(i)).join("");

/** A run of declarations such as `t = a + b`, whose names count up from `next`. `t'` is the last t, `t''` the one before. */
export const lets = (next: Record<string, number>, lines: string[]): string =>
  lines
    .map((line) => {
      const rest = line.slice(1).replace(/\w'+/g, (name) => name[0] + (next[name[0]] + 1 - name.length));
      return `\n  let ${line[0]}${next[line[0]]++}${rest};`;
    })
    .join("");
