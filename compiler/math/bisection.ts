/** The last integer from `least` to `most` that passes a test which never passes again once it fails; else `least - 1`. */
export function lastPassing(least: number, most: number, passes: (value: number) => boolean): number {
  if (passes(most)) return most;
  let [good, bad] = [least - 1, most];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
