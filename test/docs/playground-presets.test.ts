import { expect, test } from "vitest";
import { explain, preparePipelines } from "../../compiler/index.ts";
import { descriptorOf, jobOf } from "../../examples/playground/job.ts";
import { PRESETS } from "../../examples/playground/presets.ts";

await preparePipelines();

test.for(Object.entries(PRESETS))(
  "the playground's preset %s survives its editors, and has a plan",
  ([, descriptor]) => {
    expect(descriptorOf(jobOf(descriptor))).toEqual(descriptor);
    expect(explain(descriptor, { target: "store" in descriptor ? "portable" : "cpu" }).passes).not.toEqual([]);
  },
);
