import assert from "node:assert";

const flatten = (value) => (typeof value === "object" && value?.length >= 0 ? [...value].flatMap(flatten) : [value]);

/** Stands in for a sample's `console.log(...values); // comment`. A comment that lists numbers must be true. */
globalThis.shows = (comment, ...values) => {
  const words = comment.split(/[\s,[\]]+/).filter(Boolean);
  const actual = flatten(values);
  const isNumber = (word) => !Number.isNaN(Number(word));
  if (!words.every(isNumber) && words.length !== actual.length) return;
  const agrees = (word, index) =>
    isNumber(word) ? Math.abs(word - actual[index]) <= 1e-3 * Math.max(1, Math.abs(word)) : word === `${actual[index]}`;
  assert(words.length === actual.length && words.every(agrees), `The sample says ${comment}, but shows ${actual}`);
};
