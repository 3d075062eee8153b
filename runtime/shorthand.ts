/** A generated module spells the repetitive parts of its shaders with these, which makes it far smaller compressed. */

/** A run of similar lines. */
export const times = (count: number, text: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => text(i)).join("");

/** A run of declarations such as `t = a + b`, whose names count up from `next`. */
export const lets = (next: Record<string, number>, lines: string[]): string =>
  lines.map((line) => `\n  let ${line[0]}${next[line[0]]++}${line.slice(1)};`).join("");
