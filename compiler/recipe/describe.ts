/** Steps in words, for `explain` and for the comments in a shader. */
import type { Size } from "../../runtime/program.ts";
import type { Dim, IndexMap, Operation, Step, Term } from "./steps.ts";

export function describeSize(size: Size): string {
  return typeof size === "object" ? `(${describeSize(size[1])} ${size[0]} ${describeSize(size[2])})` : `${size}`;
}

const describeDim = ({ name, size }: Dim): string => `${name} (${describeSize(size)})`;

const MAP_NAMES: Record<Exclude<IndexMap["kind"], "affine">, string> = {
  rader: " in the order of a generator's powers",
  hermitian: " by conjugate symmetry",
  evenOdd: ", even positions then odd",
  pair: ", two reals to a complex value",
};

function describeOperation(operation: Operation): string {
  if (operation.kind === "collect") return `collect the channels along ${operation.dim}`;
  const direction = operation.inverse ? "inverse " : "";
  if (operation.kind === "butterfly") return `${direction}radix-${operation.radix} butterflies along ${operation.dim}`;
  const paired = operation.paired ? `, with radix-${operation.paired.radix} butterflies in pairs` : "";
  return `${direction}real-spectrum post-processing along ${operation.dim}${paired}`;
}

const SIGNS: Record<string, string> = {
  add: "+",
  subtract: "-",
  multiply: "*",
  divide: "/",
  less: "<",
  lessEqual: "<=",
  equal: "==",
};
/** A longer formula is cut short. Its shared parts could make it grow exponentially. */
const LONGEST_FORMULA = 100;

/** The stream is x. */
function describeExpression(terms: Term[], streamed = "x"): string {
  const texts: string[] = [];
  const textOf = (term: Term): string => {
    if (term.kind === "streamed") return streamed;
    if (term.kind === "position") return term.dim;
    if (term.kind === "size") return describeSize(term.size);
    if (term.kind === "number") {
      const [re, im] = [term.re, term.im].map((part) => Number(Number(part).toPrecision(6)));
      return im === 0 ? `${re}` : `complex(${re}, ${im})`;
    }
    if (term.kind === "operand") {
      const { source, steps } = term.operand;
      const name = "field" in source ? source.field : source.buffer;
      return steps.reduce(
        (text, step) => (step.kind === "expression" ? describeExpression(step.terms, text) : text),
        name,
      );
    }
    const parts = term.of.map((place) => texts[place]);
    const name = term.kind === "call" ? term.name : "product";
    const isLast = texts.length === terms.length - 1 && streamed === "x";
    if (!SIGNS[name]) return `${name}(${parts.join(", ")})`;
    return isLast ? parts.join(` ${SIGNS[name]} `) : `(${parts.join(` ${SIGNS[name]} `)})`;
  };
  for (const term of terms) {
    const text = textOf(term);
    texts.push(text.length > LONGEST_FORMULA ? `${text.slice(0, LONGEST_FORMULA)}...` : text);
  }
  return texts[texts.length - 1];
}

function words(step: Step): string {
  switch (step.kind) {
    case "stage":
      return step.operations.length > 0
        ? step.operations.map(describeOperation).join(" and ")
        : "redistribute the values in memory order";
    case "gather":
    case "scatter": {
      const { map } = step;
      const how = map.kind === "affine" ? (map.offset === 0 ? "" : ` from ${map.offset}`) : MAP_NAMES[map.kind];
      return `${step.kind === "gather" ? "read" : "write"} ${describeDim(map.outer)} as ${map.inner.map(describeDim).join(" x ")}${how}`;
    }
    case "multiply":
      return `multiply by the ${"of" in step.by ? "filter's spectrum" : step.by.kind === "values" ? "window" : step.by.kind}`;
    case "scale":
      return `scale ${step.only ? `position ${step.only.position} ` : ""}by ${Number(step.factor.toPrecision(6))}`;
    case "rescale":
      return `scale by 2^${step.exponent} to stay within range`;
    case "expression":
      return `compute ${describeExpression(step.terms)}`;
    case "reshape":
      return `see ${step.from.map(describeDim).join(" x ")} as ${step.to.map(describeDim).join(" x ")}`;
    case "hook":
      return `call the ${step.name} hook`;
    case "fold":
      return `take the ${step.name} over ${describeDim(step.over)}`;
    case "foldLine":
      return `take the ${step.name} over ${step.over.map(describeDim).join(" x ")}`;
    case "accumulate":
      return `${step.overlap ? "add the overlapping frames" : `keep a running ${step.name}`} along ${describeDim(step.turns)}`;
    case "filterbank":
      return `sum the bins into ${step.rows.length} bands`;
    default:
      return FIXED_WORDS[step.kind];
  }
}

const FIXED_WORDS = {
  alternate: "negate the odd positions",
  conjugate: "conjugate",
  realBins: "make the DC and Nyquist bins real",
  realPart: "keep the real parts",
  imaginaryPart: "keep the imaginary parts",
  normalizeExponent: "divide each line by a power of two",
  restoreExponent: "restore each line's power of two",
  overlapAdd: "add the overlapping frames",
};

export function describeStep(step: Step): string {
  const text = words(step);
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
