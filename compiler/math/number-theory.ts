/** Ascending, with repeats. */
export function primeFactors(n: number): number[] {
  const factors: number[] = [];
  let rest = n;
  for (let prime = 2; prime * prime <= rest; prime++) for (; rest % prime === 0; rest /= prime) factors.push(prime);
  return rest > 1 ? [...factors, rest] : factors;
}

/** Ascending, from 1 to n. */
export function divisors(n: number): number[] {
  let found = new Set([1]);
  for (const prime of primeFactors(n)) found = new Set([...found].flatMap((divisor) => [divisor, divisor * prime]));
  return [...found].sort((a, b) => a - b);
}

export const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

export const isPowerOfTwo = (n: number): boolean => (n & (n - 1)) === 0;

export const productOf = (values: readonly number[]): number => values.reduce((total, value) => total * value, 1);

/** 0, 1, ..., count - 1. */
export function range(count: number): number[] {
  const values: number[] = [];
  for (let value = 0; value < count; value++) values.push(value);
  return values;
}

export function powerModulo(base: number, exponent: number, modulus: number): number {
  if (exponent === 0) return 1;
  const half = BigInt(powerModulo(base, Math.floor(exponent / 2), modulus));
  return Number((half * half * BigInt(exponent % 2 === 1 ? base : 1)) % BigInt(modulus));
}

/** The least number whose powers run through every residue but 0. */
export function primitiveRoot(prime: number): number {
  const orders = [...new Set(primeFactors(prime - 1))].map((factor) => (prime - 1) / factor);
  let candidate = 2;
  while (orders.some((order) => powerModulo(candidate, order, prime) === 1)) candidate++;
  return candidate;
}
