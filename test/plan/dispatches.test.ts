import { expect, test } from "vitest";
import { explain, preparePipelines } from "../../compiler/index.ts";
import { PIPELINE_JOBS } from "../bench/modes/pipeline-jobs.ts";

await preparePipelines();

test.each(PIPELINE_JOBS.filter(({ dispatches }) => dispatches))(
  "$name takes at most $dispatches dispatches on a desktop",
  ({ inputs, source, dispatches }) => {
    expect(explain({ op: "pipeline", inputs, source, outputs: { y: {} } }).sequence.length).toBeLessThanOrEqual(
      dispatches,
    );
  },
);
