import { statSync } from "node:fs";
import { type Arguments, EXIT, UsageError } from "../command.ts";
import { deviceFor } from "../device.ts";
import { TARGET_FLAG } from "../flags/common.ts";
import { DESCRIPTOR_EPILOGUE, DESCRIPTOR_FIELDS, descriptorFlags, isLayoutField } from "../flags/descriptor-flags.ts";
import { descriptorFrom } from "../flags/descriptor-from.ts";
import { inGroup, positiveFlag, requiredFlag, switchFlag, textFlag } from "../flags/flag.ts";

/** A smaller file is done before a bar could be read. */
const PROGRESS_BYTES = 2 ** 25;

/** Names that promise another format than .npy. */
const OTHER_FORMAT = /\.(wav|png|npz|mat|csv|txt|jsonc?|wgsl|py|[cm]?[jt]s)$/i;

export const syntax = {
  positionals: {
    input: requiredFlag("A .npy or WAV file. It gives the shape, and the precision by default."),
    kernel: textFlag("The kernel of convolve or correlate."),
  },
  flags: {
    ...inGroup("Output:", {
      out: textFlag("The .npy file to write."),
      plot: textFlag("A .png file for the spectrum, spectrogram or signal."),
      "sample-rate": positiveFlag("In Hz, for the plot's axes. Default: a WAV file's own."),
      progress: switchFlag("Show a progress bar. Default: for a file of 32 MiB or more."),
    }),
    target: TARGET_FLAG,
    ...descriptorFlags(DESCRIPTOR_FIELDS.filter((field) => !isLayoutField(field))),
  },
  examples: [
    "rows.npy --op rfft --axes -1 --out spectra.npy",
    "speech.wav --op stft --frame 512 --plot speech.png",
    "image.npy blur.npy --op convolve --mode same --out soft.npy",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

/** A destination named for another format is most likely a slip, which would destroy a file of that format. */
function checkDestinations({ out, plot, "sample-rate": sampleRate }: Arguments<typeof syntax>): void {
  if (!out && !plot) throw new UsageError("Say where the result goes: --out OUT.npy, --plot OUT.png, or both.");
  if (out && OTHER_FORMAT.test(out))
    throw new UsageError(`--out writes .npy, but names ${out}. End the name with .npy.`);
  if (plot && !/\.png$/i.test(plot))
    throw new UsageError(`--plot writes PNG, but names ${plot}. End the name with .png.`);
  if (sampleRate && !plot) throw new UsageError("--sample-rate only labels a plot. Add --plot, or leave it out.");
}

const importHeavy = () => Promise.all([import("../../run/transform-file.ts"), import("../progress.ts")]);

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { input, kernel, out, plot } = args;
  checkDestinations(args);
  const [{ transformFile }, { progressBar }] = await importHeavy();
  const bar = progressBar();
  const progress = (fraction: number): void => {
    if (!bar.isActive && (args.progress ?? statSync(input).size >= PROGRESS_BYTES)) bar.start(1, 0);
    bar.update(fraction);
  };
  using device = deviceFor(args.target);
  const job = { fields: descriptorFrom(args), input, kernel, out, plot, sampleRate: args["sample-rate"] };
  const { shape, dtype, plotNote } = await transformFile({ ...job, openDevice: device.open, progress }).finally(() =>
    bar.stop(),
  );
  if (out) console.log(`wrote ${out}: ${dtype}, shape [${shape.join(", ")}]`);
  if (plot) console.log(`wrote ${plot}`);
  if (plotNote) console.error(`fftgen: ${plotNote}`);
  return EXIT.success;
}
