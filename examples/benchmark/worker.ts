/** Runs the suite on a device of its own. The page stays live meanwhile, and stops it by ending the worker. */
import { openGpu } from "../shared/worker-gpu.ts";
import { type Host, hostOf, measure } from "./measure.ts";
import type { Case } from "./suite.ts";

export interface Order {
  cases: Case[];
  rivalSeconds: number;
}

export type News = { host: Host } | Awaited<ReturnType<typeof measure>> | { end: true; problem?: string };

const tell = (news: News): void => postMessage(news);

async function run({ cases, rivalSeconds }: Order): Promise<void> {
  const device = await openGpu();
  device.lost.then(({ message }) => tell({ end: true, problem: `The GPU was lost. Try less data. ${message}` }));
  tell({ host: hostOf(device) });
  for (const each of cases) tell(await measure(device, each, rivalSeconds));
}

addEventListener("message", ({ data }) =>
  run(data).then(
    () => tell({ end: true }),
    (error) => tell({ end: true, problem: error.message }),
  ),
);
