import { expect, test } from "vitest";
import { parse } from "../../compiler/descriptor/parse.ts";
import { parsePipeline } from "../../compiler/descriptor/parse-pipeline.ts";
import { DescriptorError, LimitError } from "../../runtime/errors.ts";

const pipeline = (fields: object) => ({
  op: "pipeline",
  inputs: { x: { shape: [8] } },
  source: "y = x",
  outputs: { y: {} },
  ...fields,
});
const withInput = (fields: object) => pipeline({ inputs: { x: { shape: [8], ...fields } } });
const withOutput = (fields: object) => pipeline({ outputs: { y: fields } });
const named = (name: string) => pipeline({ inputs: Object.fromEntries([[name, { shape: [8] }]]) });

test.each([
  [pipeline({ source: undefined }), /`source` is missing. Give the text/],
  [pipeline({ source: ["y = x"] }), /`source` is Array, but must be of type string/],
  [pipeline({ inputs: undefined }), /`inputs` is missing/],
  [pipeline({ outputs: ["y"] }), /`outputs` must be an object.*\{ y: \{\} \}/],
  [pipeline({ outputs: {} }), /`outputs` is empty/],
  [pipeline({ inputs: { x: [8] } }), /`inputs.x` must be an object/],
  [pipeline({ inputs: { x: {} } }), /`inputs.x.shape` is missing/],
  [pipeline({ sorce: "y = x" }), /`sorce` is not a field.*Did you mean `source`\?/],
  [pipeline({ shape: [8] }), /`shape` does not apply to a pipeline. Give each of `inputs`/],
  [pipeline({ axes: [0] }), /`axes` does not apply to a pipeline. Pass it to the function/],
  [pipeline({ inPlace: true }), /bind one buffer to both/],
  [withInput({ const: true }), /`inputs.x.const` is not a field.*shape, complex, constant/],
  [withInput({ stride: [1] }), /Did you mean `inputs.x.strides`\?/],
  [withInput({ shape: [2.5] }), /`inputs.x.shape\[0\]` is 2.5/],
  [withInput({ shape: [Number.NaN] }), /`inputs.x.shape\[0\]` is NaN/],
  [withInput({ shift: true }), /`inputs.x.shift` .*Write ifftshift\(x, axes=...\)/],
  [withInput({ window: "hann" }), /Write x \* get_window/],
  [withOutput({ value: "power" }), /`outputs.y.value` .*abs\(y\) \*\* 2/],
  [withOutput({ filterbank: [[1]] }), /y @ bank.T/],
  [named("my signal"), /"my signal", which is no Python identifier/],
  [named("2x"), /no Python identifier/],
  [named("lambda"), /a Python keyword. Rename it, say to lambda_/],
  [named("\u00b5"), /which Python reads as "\u03bc"/],
  [named("__proto__"), /JavaScript reserves/],
])("a pipeline's mistake is named: %#", (descriptor, message) => {
  expect(() => parsePipeline(descriptor)).toThrow(DescriptorError);
  expect(() => parsePipeline(descriptor)).toThrow(message);
});

test("too many names, and too long a name, are past a limit", () => {
  const outputs = Object.fromEntries(Array.from({ length: 65 }, (_, index) => [`y${index}`, {}]));
  expect(() => parsePipeline(pipeline({ outputs }))).toThrow(LimitError);
  expect(() => parsePipeline(named("x".repeat(65)))).toThrow(LimitError);
});

test.each(["prototype", "constructor", "\u03c8"])("an input may be called %s", (name) => {
  expect(Object.keys(parsePipeline(named(name)).inputs)).toEqual([name]);
});

test("a plain op refuses a pipeline's fields", () => {
  expect(() => parse({ op: "fft", shape: [8], source: "y = x" })).toThrow(/`source` applies only to a pipeline/);
  expect(() => parse({ op: "fft", shape: [8], outputs: {} })).toThrow(/or write `output`/);
});
