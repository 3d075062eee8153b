/** The named windows, spelled as `scipy.signal.get_window` takes them. */
import type { Formula, NamedWindow, WindowName } from "../../runtime/program.ts";
import type { Window } from "./problem.ts";
import { refuse } from "./refuse.ts";

/** Each window's other names. */
const ALIASES = {
  hann: ["han"],
  hamming: ["hamm", "ham"],
  blackman: ["black", "blk"],
  blackmanharris: ["blackharr", "bkh"],
  nuttall: ["nutl", "nut"],
  flattop: ["flat", "flt"],
  bartlett: ["bart", "brt"],
  triang: ["triangle", "tri"],
  cosine: ["halfcosine"],
  boxcar: ["box", "ones", "rect", "rectangular"],
  tukey: ["tuk"],
  kaiser: ["ksr"],
  gaussian: ["gauss", "gss"],
} as const satisfies Record<WindowName, readonly string[]>;

const SUFFIXES = ["", "_periodic", "_symmetric"] as const;

export type WindowSpelling = `${WindowName | (typeof ALIASES)[WindowName][number]}${(typeof SUFFIXES)[number]}`;

const NAMES = Object.keys(ALIASES) as WindowName[];

const MEANINGS = new Map(
  NAMES.flatMap((name) =>
    [name, ...ALIASES[name]].flatMap((alias) => SUFFIXES.map((suffix) => [alias + suffix, { name, suffix }] as const)),
  ),
);

export const WINDOW_SPELLINGS = [...MEANINGS.keys()] as WindowSpelling[];

/** Beyond this, the Bessel function of a Kaiser window overflows a double. */
const LARGEST_BETA = 700;

interface Parameter {
  called: string;
  /** To suggest, if the window needs its parameter. */
  example?: number;
  range: string;
  allows(value: number): boolean;
}

const PARAMETERS: Partial<Record<WindowName, Parameter>> = {
  tukey: { called: "alpha", range: "finite", allows: Number.isFinite },
  kaiser: {
    called: "beta",
    example: 8.6,
    range: `at most ${LARGEST_BETA} in size`,
    allows: (beta) => Math.abs(beta) <= LARGEST_BETA,
  },
  gaussian: { called: "standard deviation", example: 7, range: "above 0", allows: (deviation) => deviation > 0 },
};

/** For messages, in place of all the spellings. */
export const WINDOW_CHOICES = `${NAMES.join(", ")}, which may end in _symmetric`;

/** The window that `field` spells. A suffix on the name overrides `symmetric`. */
export function namedWindow(
  field: string,
  given: string | readonly [name: string, parameter?: number],
  symmetric = false,
): NamedWindow {
  const [spelling, parameter] = typeof given === "string" ? [given] : given;
  const meaning = MEANINGS.get(spelling);
  if (!meaning) refuse(field, `is ${JSON.stringify(spelling.slice(0, 60))}, but must be one of ${WINDOW_CHOICES}.`);
  const { name, suffix } = meaning;
  const taken = PARAMETERS[name];
  const window = { name, ...((suffix ? suffix === "_symmetric" : symmetric) && { symmetric: true }) };
  if (parameter === undefined) {
    if (taken?.example === undefined) return window;
    refuse(field, `is ${name}, which needs its ${taken.called}. Give a pair, such as "${name}" and ${taken.example}.`);
  }
  if (!taken) refuse(field, `is ${name}, which has no parameter. Give the name alone.`);
  if (!taken.allows(parameter))
    refuse(field, `is ${name} with the ${taken.called} ${parameter}, which must be ${taken.range}.`);
  return { ...window, parameter };
}

export type GivenWindow = string | [string, number] | number[];

const isValues = (given: GivenWindow): given is number[] => typeof given[0] === "number";

/** A descriptor's window: a name, a name with its parameter, or values. */
export const windowOf = (field: string, given: GivenWindow): NamedWindow | number[] =>
  isValues(given) ? given : namedWindow(field, given);

export const windowFormula = (window: Window, length: number): Formula =>
  Array.isArray(window) ? { kind: "values", values: window } : { kind: "window", ...window, length };
