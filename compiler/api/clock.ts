/** Measures how long the GPU takes over some commands. The answer is always finite and above zero. */
import { COPY_DST, COPY_SRC, commandsOf, MAP_READ, submit } from "../../runtime/device/gpu.ts";

/** Records the work `repeats` times over. */
export type Work = (encoder: GPUCommandEncoder, repeats: number) => void;

export interface Round {
  microseconds: number;
  /** More than were asked for, if those were too quick to time. */
  repeats: number;
}

export interface Clock {
  time(work: Work, repeats: number): Promise<Round>;
  destroy(): void;
}

const QUERY_RESOLVE = 512;
/** Browsers round `performance.now()` to as much as a millisecond. */
export const SHORTEST_WALL_MICROSECONDS = 2000;
/** A round lasts at least this many times the wait for an empty submission, so that its jitter matters little. */
const LEAST_LATENCIES = 4;
const MOST_REPEATS = 2 ** 14;

/** Gives no time where the device writes none, as Metal does for an empty pass, or rounds it to zero. */
function timestampClock(device: GPUDevice) {
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: QUERY_RESOLVE | COPY_SRC });
  const readable = device.createBuffer({ size: 16, usage: MAP_READ | COPY_DST });
  return {
    async time(work: Work, repeats: number): Promise<Round | undefined> {
      submit(device, (encoder) => {
        encoder.beginComputePass({ timestampWrites: { querySet, beginningOfPassWriteIndex: 0 } }).end();
        work(encoder, repeats);
        encoder.beginComputePass({ timestampWrites: { querySet, endOfPassWriteIndex: 1 } }).end();
        encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16);
      });
      await readable.mapAsync(MAP_READ);
      const [start, end] = new BigUint64Array(readable.getMappedRange());
      readable.unmap();
      return start > 0 && end > start ? { microseconds: Number(end - start) / 1000, repeats } : undefined;
    },
    destroy() {
      for (const resource of [querySet, resolved, readable]) resource.destroy();
    },
  };
}

/** The wait for the work, less the wait for an empty submission. */
function wallClock(device: GPUDevice): Clock["time"] {
  async function waitFor(work: Work, repeats: number): Promise<number> {
    const commands = commandsOf(device, (encoder) => work(encoder, repeats));
    const start = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - start) * 1000;
  }
  const nothing: Work = () => {};
  let latency: number | undefined;
  let leastRepeats = 1;
  return async (work, asked) => {
    // The first wait may include earlier work.
    latency ??= Math.min(await waitFor(nothing, 0), await waitFor(nothing, 0), await waitFor(nothing, 0));
    const longEnough = Math.max(SHORTEST_WALL_MICROSECONDS, LEAST_LATENCIES * latency);
    let repeats = Math.max(asked, leastRepeats);
    let wait = await waitFor(work, repeats);
    while (wait < longEnough && repeats < MOST_REPEATS) {
      repeats *= 4;
      leastRepeats = repeats;
      wait = await waitFor(work, repeats);
    }
    // Work that stays too quick to time gets an upper bound.
    return { microseconds: wait < longEnough ? longEnough : wait - latency, repeats };
  };
}

/** Uses the GPU's timestamps where they give a time, and otherwise the host's clock. */
export function createClock(device: GPUDevice): Clock {
  const timestamps = device.features.has("timestamp-query") ? timestampClock(device) : undefined;
  const wallTime = wallClock(device);
  return {
    time: async (work, repeats) => (await timestamps?.time(work, repeats)) ?? wallTime(work, repeats),
    destroy: () => timestamps?.destroy(),
  };
}
