/** Makes one call in both fftgen and SciPy. */
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import * as fftgen from "../../../compiler/api/index.ts";
import { type PythonInput, python } from "../../support/python/python.ts";
import { expectClose } from "../support.ts";

/** An array as NumPy gets it, and as fftgen does if that is `given` in another form. */
export type Operand = PythonInput & { given?: unknown };

export interface Case {
  name: string;
  /** The positional arguments. */
  args: (Operand | number | string | (number | string)[])[];
  options?: Record<string, unknown>;
  /** Python to evaluate in place of the same call. The arrays are a0 and a1. */
  reference?: string;
  /** Judges each entry along the first axis against its own size. */
  byRow?: boolean;
  /** Compares only this item of a tuple. */
  item?: number;
  note?: string;
}

const REFERENCES = readFileSync(new URL("references.py", import.meta.url), "utf8");
const FUNCTIONS = { ...fftgen };
const TOLERANCE = { Float32Array: 1e-6, Float64Array: 1e-13 };

const isOperand = (arg: Case["args"][number]): arg is Operand => typeof arg === "object" && !Array.isArray(arg);

const toJson = (value: unknown) =>
  JSON.stringify(value, (_, each) => (ArrayBuffer.isView(each) ? [...(each as Float32Array)] : each));

export function titleOf({ name, args, options, item, note }: Case) {
  const show = (arg) =>
    isOperand(arg) ? `${arg.complex ? "complex " : ""}${arg.data.constructor.name}[${arg.shape}]` : toJson(arg);
  return `${name}(${[...args.map(show), ...(options ? [toJson(options).slice(0, 80)] : [])].join(", ")})${item === undefined ? "" : `[${item}]`} ${note ?? ""}`;
}

function askScipy({ name, args, options = {}, reference, item }: Case) {
  const arrays = args.flatMap((arg, index) => (isOperand(arg) ? [[`a${index}`, arg]] : []));
  const positional = args.map((arg, index) => `${isOperand(arg) ? `a${index}` : toJson(arg)}, `).join("");
  const call = reference ?? `${name}(${positional}**json.loads(${toJson(toJson(options))}))`;
  return python(
    `${REFERENCES}\nimport json\nresult = ${call}${item === undefined ? "" : `[${item}]`}`,
    Object.fromEntries(arrays),
    ["result"],
  );
}

async function askFftgen({ name, args, options, item }: Case) {
  const given = args.map((arg) => (isOperand(arg) ? (arg.given ?? arg) : arg));
  const result = await FUNCTIONS[name](...given, ...(options ? [options] : []));
  return item === undefined ? result : result[item];
}

/** The helpers also give numbers, flat arrays and lists of rows. */
function asNdArray(result): fftgen.NdArray {
  if (typeof result === "number") return { data: Float64Array.of(result), shape: [], complex: false };
  if ("data" in result) return result;
  const shape = Array.isArray(result[0]) ? [result.length, result[0].length] : [result.length];
  const data = result instanceof Float32Array ? result : Float64Array.from([...result].flat(), Number);
  return { data, shape, complex: false };
}

export async function expectScipysAnswer(call: Case) {
  const [{ arrays, error }, result] = await Promise.all([askScipy(call), askFftgen(call)]);
  expect(error).toBeUndefined();
  const [actual, wanted] = [asNdArray(result), arrays.result];
  const describe = ({ data, shape, complex }) => ({ kind: data.constructor.name, length: data.length, shape, complex });
  expect(describe(actual)).toEqual(describe(wanted));
  const rowLength = wanted.data.length / (call.byRow ? wanted.shape[0] : 1);
  for (let start = 0; start < wanted.data.length; start += rowLength) {
    const [row, wantedRow] = [actual, wanted].map(({ data }) => data.subarray(start, start + rowLength));
    if (wantedRow.every((value) => value === 0)) expect([...row].filter((value) => value !== 0)).toEqual([]);
    else expectClose(row, wantedRow, TOLERANCE[wanted.data.constructor.name]);
  }
}

export async function expectBothToRefuse(call: Case) {
  expect((await askScipy(call)).error).toMatch(/^(Value|Type|Index|Axis|ZeroDivision|Runtime|Overflow)Error/);
  await expect(askFftgen(call)).rejects.toBeInstanceOf(fftgen.FftError);
}
