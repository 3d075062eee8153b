export const threeDigits = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  useGrouping: false,
}).format;

export function duration(microseconds: number): string {
  if (microseconds < 1e3) return `${threeDigits(microseconds)} µs`;
  return microseconds < 1e6 ? `${threeDigits(microseconds / 1e3)} ms` : `${threeDigits(microseconds / 1e6)} s`;
}
