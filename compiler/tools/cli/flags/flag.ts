/** A flag is its help text and a schema, which takes the text that the user typed to a checked value. */
import * as v from "valibot";

export interface Flag<Value = unknown> {
  describe: string;
  schema: v.GenericSchema<string | undefined, Value>;
  /** The heading that it has in the help. */
  group?: string;
  /**
   * A switch needs no value: `--name` is true, and `--no-name` false. A list may be repeated, to add to it. So may
   * `several`, whose texts stay apart; as a positional it takes all the words that are left.
   */
  kind?: "switch" | "list" | "several";
}

export type Flags = Record<string, Flag>;

export type ValuesOf<Table extends Flags> = { [Name in keyof Table]: v.InferOutput<Table[Name]["schema"]> };

const TRUE_WORDS = ["true", "1", "yes", "on"];
const FALSE_WORDS = ["false", "0", "no", "off"];

const nonEmpty = v.pipe(v.string(), v.minLength(1));

const numberThat = (holds: (value: number) => boolean, requirement: string) =>
  v.pipe(
    v.string(),
    v.check((text) => text.trim() !== "" && holds(Number(text)), requirement),
    v.transform(Number),
  );

const optionalFlag = <Value>(describe: string, schema: v.GenericSchema<string, Value>): Flag<Value | undefined> => ({
  describe,
  schema: v.optional(schema),
});

export const textFlag = (describe: string): Flag<string | undefined> => optionalFlag(describe, nonEmpty);

export const requiredFlag = (describe: string): Flag<string> => ({ describe, schema: nonEmpty });

/** Goes between the texts of a repeated flag. No word of a command line can hold a NUL. */
export const JOINERS = { list: ",", several: "\0" };

export const severalFlag = (describe: string): Flag<string[] | undefined> => ({
  ...optionalFlag(
    describe,
    v.pipe(
      v.string(),
      v.transform((text) => text.split(JOINERS.several)),
      v.check((texts) => !texts.includes(""), "a name that is not empty"),
    ),
  ),
  kind: "several",
});

export const choiceFlag = <const Choice extends string>(
  describe: string,
  choices: readonly Choice[],
): Flag<Choice | undefined> => optionalFlag(`${describe} (${choices.join(", ")})`, v.picklist(choices));

export const positiveFlag = (describe: string): Flag<number | undefined> =>
  optionalFlag(
    describe,
    numberThat((value) => Number.isFinite(value) && value > 0, "a positive number"),
  );

export const integerFlag = (describe: string, least: number): Flag<number | undefined> =>
  optionalFlag(
    describe,
    numberThat((value) => Number.isSafeInteger(value) && value >= least, `a whole number of at least ${least}`),
  );

export const isBooleanWord = (text: string): boolean => [...TRUE_WORDS, ...FALSE_WORDS].includes(text.toLowerCase());

export const switchFlag = (describe: string): Flag<boolean | undefined> => ({
  ...optionalFlag(
    describe,
    v.pipe(
      v.string(),
      v.check(isBooleanWord, "true or false"),
      v.transform((text) => TRUE_WORDS.includes(text.toLowerCase())),
    ),
  ),
  kind: "switch",
});

export const inGroup = <Table extends Flags>(group: string, flags: Table): Table =>
  Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...flag, group }])) as Table;

/** `input.window` is `input-window`, and `kernelShape` is `kernel-shape`. */
export const flagName = (field: string): string =>
  field.replaceAll(".", "-").replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
