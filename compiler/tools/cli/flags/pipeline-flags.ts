/** The words that name a pipeline's arrays: `--inputs x=null,1024`, `x=noisy.wav`, `gain=0.5`, `--out y=clean.npy`. */
import { clip } from "../../../descriptor/options.ts";
import { isSampleType, SAMPLE_TYPES } from "../../../math/samples.ts";
import { UsageError } from "../command.ts";
import { listValue } from "./schema-flags.ts";

const TRAITS = ["complex", "constant", "state", ...SAMPLE_TYPES];
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Splits NAME=VALUE. A path with = in its name has no name if it starts with a folder, as in ./a=b.npy. */
export function splitName(word: string): { name?: string; value: string } {
  const [, name, value = word] = /^([^=./\\]+)=(.*)$/s.exec(word) ?? [];
  return { name: name?.trim(), value };
}

function byName(words: string[], example: string): [name: string, value: string][] {
  const named = new Map<string, string>();
  for (const word of words) {
    const { name, value } = splitName(word);
    if (name === undefined || value === "") {
      throw new UsageError(`"${clip(word)}" must give an input by its name in the source, as in ${example}.`);
    }
    if (named.has(name)) throw new UsageError(`The input ${clip(name)} is given twice. Keep one.`);
    named.set(name, value);
  }
  return [...named];
}

export function namedValuesOf(words: string[]): { paths: Record<string, string>; numbers: Record<string, number> } {
  const named = byName(words, "x=signal.npy or gain=0.5");
  return {
    paths: Object.fromEntries(named.filter(([, value]) => !NUMBER.test(value))),
    numbers: Object.fromEntries(named.flatMap(([name, value]) => (NUMBER.test(value) ? [[name, Number(value)]] : []))),
  };
}

function inputOf(text: string): object {
  const words = text.split(",").map((word) => word.trim());
  const isTrait = (word: string): boolean => TRAITS.includes(word);
  const stray = words.find((word) => /^(?!null|None)[a-z]/i.test(word) && !isTrait(word));
  if (stray) throw new UsageError(`--inputs has "${clip(stray)}", which is no size. Use ${TRAITS.join(", ")} or null.`);
  const sizes = words.filter((word) => !isTrait(word)).join(",");
  const traits = words.filter(isTrait).map((trait) => (isSampleType(trait) ? ["type", trait] : [trait, true]));
  return { shape: /^[\s[\]()]*$/.test(sizes) ? [] : listValue(sizes), ...Object.fromEntries(traits) };
}

/** The fields that `--source`, `--inputs` and `--outputs` give. The schema checks them later. */
export function pipelineFieldsFrom(args: Record<string, unknown>): Record<string, unknown> {
  const { source, inputs, outputs } = args as Record<string, string | undefined>;
  const declared = inputs && byName(inputs.split(/[,\s]+(?=[^,\s]+=)/), "x=null,1024");
  return {
    ...(source && { op: "pipeline", source }),
    ...(declared && { inputs: Object.fromEntries(declared.map(([name, text]) => [name, inputOf(text)])) }),
    ...(outputs && { outputs: Object.fromEntries(outputs.split(",").map((name) => [name.trim(), {}])) }),
  };
}
