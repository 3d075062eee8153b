import { SingleBar } from "cli-progress";

/** A bar on standard error, which takes fractions from 0 to 1. */
export const progressBar = (): SingleBar =>
  new SingleBar({ format: "{bar} {percentage}%  {duration_formatted}", noTTYOutput: true, linewrap: true });

const TICK_MS = 200;

/** Shows a bar that fills over `seconds`, until `work` ends. */
export async function withCountdown<Result>(work: Promise<Result>, seconds: number): Promise<Result> {
  const [bar, start] = [progressBar(), performance.now()];
  bar.start(1, 0);
  const timer = setInterval(() => bar.update(Math.min((performance.now() - start) / (1000 * seconds), 0.99)), TICK_MS);
  try {
    const result = await work;
    bar.update(1);
    return result;
  } finally {
    clearInterval(timer);
    bar.stop();
  }
}
