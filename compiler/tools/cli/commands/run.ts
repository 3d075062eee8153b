import { statSync } from "node:fs";
import type { Argv } from "yargs";
import { EXIT, UsageError } from "../command.ts";
import { deviceFor } from "../device.ts";
import { positive, TARGET_OPTION } from "../flags/common.ts";
import { DESCRIPTOR_FLAGS, isLayoutFlag, withDescriptor } from "../flags/descriptor-flags.ts";
import { descriptorFrom } from "../flags/descriptor-from.ts";
import type { Arguments } from "../flags/schema-flags.ts";

/** A smaller file is done before a bar could be read. */
const PROGRESS_BYTES = 2 ** 25;

export const define = (yargs: Argv): Argv =>
  withDescriptor(
    yargs
      .positional("input", {
        type: "string",
        describe: "A .npy or WAV file. It gives the shape, and the precision by default.",
      })
      .positional("kernel", { type: "string", describe: "The kernel of convolve or correlate." })
      .options({
        out: { type: "string", nargs: 1, describe: "The .npy file to write." },
        plot: { type: "string", nargs: 1, describe: "A PNG of the spectrum, spectrogram or signal." },
        "sample-rate": { type: "number", nargs: 1, describe: "In Hz, for the plot's axes. Default: a WAV file's own." },
        progress: { type: "boolean", describe: "Show a progress bar. Default: for a file of 32 MiB or more." },
        target: TARGET_OPTION,
      })
      .group(["out", "plot", "sample-rate", "progress"], "Output:"),
    DESCRIPTOR_FLAGS.filter((flag) => !isLayoutFlag(flag)),
  )
    .example("$0 rows.npy --op rfft --axes -1 --out spectra.npy", "")
    .example("$0 speech.wav --op stft --frame 512 --plot speech.png", "")
    .example("$0 image.npy blur.npy --op convolve --mode same --out soft.npy", "");

const importHeavy = () => Promise.all([import("../../run/transform-file.ts"), import("../progress.ts")]);

export async function execute(args: Arguments): Promise<number> {
  const { input, kernel, out, plot } = args as { input: string; kernel?: string; out?: string; plot?: string };
  if (!out && !plot) throw new UsageError("Say where the result goes: --out OUT.npy, --plot OUT.png, or both.");
  if (out?.toLowerCase().endsWith(".wav")) throw new UsageError(`--out writes .npy, not WAV. Rename ${out}.`);
  const [{ transformFile }, { progressBar }] = await importHeavy();
  const bar = progressBar();
  const progress = (fraction: number): void => {
    if (!bar.isActive && (args.progress ?? statSync(input).size >= PROGRESS_BYTES)) bar.start(1, 0);
    bar.update(fraction);
  };
  using device = deviceFor(args);
  const job = { draft: descriptorFrom(args), input, kernel, out, plot, sampleRate: positive(args, "sample-rate") };
  const { shape, dtype } = await transformFile({ ...job, openDevice: device.open, progress }).finally(() => bar.stop());
  if (out) console.log(`wrote ${out}: ${dtype}, shape [${shape.join(", ")}]`);
  if (plot) console.log(`wrote ${plot}`);
  return EXIT.success;
}
