/** Python's own arithmetic, in exact integers and doubles. Where NumPy gives inf or NaN, it raises or turns complex. */
import { type ComplexNumber, FOLDS } from "../../arrays/numbers.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import type { ArithmeticOperator, OrderOperator } from "../syntax/tree.ts";
import { Complex, describe, type PythonNumber, partsOf, type Value } from "../values/values.ts";

export const ARITHMETIC = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "//": "floorDivide",
  "%": "remainder",
} as const;

export function refuseOperands(operator: string, ...operands: Value[]): never {
  return refuse(`\`${operator}\` does not apply to ${operands.map(describe).join(" and ")}. Check the operands.`);
}

const isWhole = (value: PythonNumber): value is bigint | boolean =>
  typeof value === "bigint" || typeof value === "boolean";

function checkBits(bits: number): void {
  if (bits <= SOURCE_LIMITS.integerBits) return;
  refuseLimit(`This integer has more than ${SOURCE_LIMITS.integerBits} bits. Make it smaller.`);
}

const bitsOf = (value: bigint): number => Math.log2(Math.max(1, Math.abs(Number(value))));

const floorRemainder = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;

const OF_INTEGERS: Partial<Record<ArithmeticOperator, (a: bigint, b: bigint) => bigint>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "//": (a, b) => (a - floorRemainder(a, b)) / b,
  "%": floorRemainder,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  // The powers of -1, 0 and 1 repeat, so a huge exponent need not be applied.
  "**": (a, b) => (bitsOf(a) === 0 && b > 2n ? a ** (2n - (b % 2n)) : a ** b),
};

function integerArithmetic(operator: ArithmeticOperator, a: bigint, b: bigint): bigint | undefined {
  if (operator === "**" && b < 0n) return undefined;
  if ((operator === "<<" || operator === ">>") && b < 0n) refuse("A shift cannot be negative. Shift the other way.");
  if (operator === "**") checkBits(bitsOf(a) * Number(b));
  if (operator === "<<") checkBits(Number(b));
  const result = OF_INTEGERS[operator]?.(a, b);
  if (result !== undefined) checkBits(bitsOf(result));
  return result;
}

/** Python multiplies up to this exponent, which keeps `1j ** 2` exact. */
const MOST_FACTORS = 100;

function complexPower(base: ComplexNumber, exponent: ComplexNumber): ComplexNumber {
  const one = { re: 1, im: 0 };
  if (exponent.im === 0 && Number.isInteger(exponent.re) && Math.abs(exponent.re) <= MOST_FACTORS) {
    const factors: ComplexNumber[] = Array(Math.abs(exponent.re)).fill(base);
    const product = factors.reduce((a, b) => FOLDS.multiply(a, b), one);
    return exponent.re < 0 ? FOLDS.divide(one, product) : product;
  }
  const [radius, angle] = [FOLDS.abs(base).re, FOLDS.angle(base).re];
  if (radius === 0) return base;
  const size = radius ** exponent.re * Math.exp(-angle * exponent.im);
  const phase = angle * exponent.re + exponent.im * Math.log(radius);
  return { re: size * Math.cos(phase), im: size * Math.sin(phase) };
}

function power(a: PythonNumber, b: PythonNumber): PythonNumber {
  const [base, exponent] = [partsOf(a), partsOf(b)];
  if (base.re === 0 && base.im === 0 && (exponent.re < 0 || exponent.im !== 0)) {
    refuse("Zero has no negative or complex power in Python. Change the base.");
  }
  const areFinite = Number.isFinite(base.re) && Number.isFinite(exponent.re);
  const isRootOfNegative = areFinite && base.re < 0 && !Number.isInteger(exponent.re);
  const isComplex = a instanceof Complex || b instanceof Complex || isRootOfNegative;
  const result = isComplex ? complexPower(base, exponent) : FOLDS.power(base, exponent);
  if (areFinite && !Number.isFinite(result.re)) refuse("This power overflows a Python float. Make it smaller.");
  return isComplex ? new Complex(result) : result.re;
}

export function numberArithmetic(operator: ArithmeticOperator, a: PythonNumber, b: PythonNumber): PythonNumber {
  const [left, right] = [partsOf(a), partsOf(b)];
  if (["/", "//", "%"].includes(operator) && right.re === 0 && right.im === 0) {
    refuse("This divides by zero. Change the divisor, or write `inf`.");
  }
  const integer = isWhole(a) && isWhole(b) ? integerArithmetic(operator, BigInt(a), BigInt(b)) : undefined;
  const staysBoolean = typeof a === "boolean" && typeof b === "boolean" && ["&", "|", "^"].includes(operator);
  if (integer !== undefined) return staysBoolean ? integer === 1n : integer;
  if (operator === "**") return power(a, b);
  const isComplex = a instanceof Complex || b instanceof Complex;
  if (!(operator in ARITHMETIC) || (isComplex && (operator === "//" || operator === "%")))
    refuseOperands(operator, a, b);
  const result = FOLDS[ARITHMETIC[operator as keyof typeof ARITHMETIC]](left, right);
  return isComplex ? new Complex(result) : result.re;
}

export function numberUnary(operator: "+" | "-" | "~", value: PythonNumber): PythonNumber {
  if (isWhole(value)) return operator === "~" ? ~BigInt(value) : operator === "-" ? -BigInt(value) : BigInt(value);
  if (operator === "~") refuseOperands(operator, value);
  if (operator === "+") return value;
  return value instanceof Complex ? new Complex(FOLDS.negative(value)) : -value;
}

export function compareNumbers(operator: OrderOperator, a: PythonNumber, b: PythonNumber): boolean {
  const isEquality = operator === "==" || operator === "!=";
  if (a instanceof Complex || b instanceof Complex) {
    if (!isEquality) refuseOperands(operator, a, b);
    return (partsOf(a).re === partsOf(b).re && partsOf(a).im === partsOf(b).im) === (operator === "==");
  }
  // JavaScript orders bigints, numbers and booleans among each other exactly.
  if (isEquality) return (a <= b && a >= b) === (operator === "==");
  return { "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[operator];
}
