import { statSync } from "node:fs";
import { clip } from "../../../descriptor/options.ts";
import { isPipeline } from "../../../descriptor/pipeline-schema.ts";
import type { WrittenFile } from "../../run/pipeline-files.ts";
import { type Arguments, EXIT, UsageError } from "../command.ts";
import { deviceFor } from "../device.ts";
import { TARGET_FLAG } from "../flags/common.ts";
import {
  CONFIG_FLAGS,
  DESCRIPTOR_EPILOGUE,
  DESCRIPTOR_FIELDS,
  descriptorFlags,
  isLayoutField,
  SOURCE_FLAG,
} from "../flags/descriptor-flags.ts";
import type { GivenDescriptor } from "../flags/descriptor-from.ts";
import { inGroup, positiveFlag, severalFlag, switchFlag, textFlag } from "../flags/flag.ts";
import { namedValuesOf, splitName } from "../flags/pipeline-flags.ts";

/** A smaller file is done before a bar could be read. */
const PROGRESS_BYTES = 2 ** 25;

/** Names that promise another format than .npy. */
const OTHER_FORMAT = /\.(wav|png|npz|mat|csv|txt|jsonc?|wgsl|py|[cm]?[jt]s)$/i;

export const syntax = {
  positionals: {
    files: severalFlag(
      "A .npy or WAV file, and then a convolution's kernel. For a pipeline, each input as NAME=FILE or NAME=NUMBER. They give the shapes, and the precision by default.",
    ),
  },
  flags: {
    ...inGroup("Output:", {
      out: severalFlag("The .npy file to write. For a pipeline its last expression, or each variable as NAME=FILE."),
      plot: textFlag("A .png file for the spectrum, spectrogram or signal."),
      "sample-rate": positiveFlag("In Hz, for the plot's axes. Default: a WAV file's own."),
      progress: switchFlag("Show a progress bar. Default: for a file of 32 MiB or more."),
    }),
    target: TARGET_FLAG,
    ...CONFIG_FLAGS,
    ...SOURCE_FLAG,
    ...descriptorFlags(DESCRIPTOR_FIELDS.filter((field) => !isLayoutField(field))),
  },
  examples: [
    "rows.npy --op rfft --axes -1 --out spectra.npy",
    "speech.wav --op stft --frame 512 --plot speech.png",
    "image.npy blur.npy --op convolve --mode same --out soft.npy",
    "x=speech.wav gain=0.5 --source 'gain * abs(hilbert(x))' --out envelope.npy",
    "a=one.npy b=two.npy --source register.py --out peak=peak.npy",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

type RunArguments = Arguments<typeof syntax>;

/** What both kinds of run need from the command. */
interface Execution {
  openDevice(): Promise<GPUDevice>;
  /** Shows the progress of work on these files, if they are large. */
  watch<Result>(paths: string[], work: (progress: (fraction: number) => void) => Promise<Result>): Promise<Result>;
}

/** A destination named for another format is most likely a slip, which would destroy a file of that format. */
function checkNpyName(out: string): void {
  if (OTHER_FORMAT.test(out)) throw new UsageError(`--out writes .npy, but names ${out}. End the name with .npy.`);
}

const reportWritten = ({ path, dtype, shape }: WrittenFile): void =>
  console.log(`wrote ${path}: ${dtype}, shape [${shape.join(", ")}]`);

function filesOfOp({ files = [], out: outs = [], plot, "sample-rate": sampleRate }: RunArguments) {
  const [input, kernel, extra] = files;
  const [out, other] = new Set(outs);
  if (input === undefined) throw new UsageError("Name the file to transform. See `fftgen run --help`.");
  if (extra !== undefined) throw new UsageError(`"${clip(extra)}" is one argument too many.`);
  if (other !== undefined)
    throw new UsageError(`--out is given twice, as ${clip(out)} and as ${clip(other)}. Keep one.`);
  if (!out && !plot) throw new UsageError("Say where the result goes: --out OUT.npy, --plot OUT.png, or both.");
  if (out) checkNpyName(out);
  if (plot && !/\.png$/i.test(plot))
    throw new UsageError(`--plot writes PNG, but names ${plot}. End the name with .png.`);
  if (sampleRate && !plot) throw new UsageError("--sample-rate only labels a plot. Add --plot, or leave it out.");
  return { input, kernel, out, plot, sampleRate };
}

async function runOp(args: RunArguments, { fields }: GivenDescriptor, { openDevice, watch }: Execution): Promise<void> {
  if (fields.op === undefined && args.files?.some((word) => splitName(word).name))
    throw new UsageError("Inputs with names are for a pipeline. Add --source, or for a plain transform --op.");
  const files = filesOfOp(args);
  const { transformFile } = await import("../../run/transform-file.ts");
  const result = await watch([files.input], (progress) => transformFile({ fields, ...files, openDevice, progress }));
  if (files.out) reportWritten({ path: files.out, ...result });
  if (files.plot) console.log(`wrote ${files.plot}`);
  if (result.plotNote) console.error(`fftgen: ${result.plotNote}`);
}

async function runPipeline(
  args: RunArguments,
  given: GivenDescriptor,
  { openDevice, watch }: Execution,
): Promise<void> {
  const foreign = (["plot", "sample-rate"] as const).find((flag) => args[flag] !== undefined);
  if (foreign) throw new UsageError(`--${foreign} does not apply to a pipeline. Leave it out.`);
  const { paths, numbers } = namedValuesOf(args.files ?? []);
  const outs = (args.out ?? []).map(splitName).map(({ name, value }) => ({ name, path: value }));
  if (outs.length === 0) throw new UsageError("Say where the result goes: --out OUT.npy, or --out NAME=OUT.npy.");
  for (const { path } of outs) checkNpyName(path);
  const [{ runOnFiles }, { namingSource }] = await Promise.all([
    import("../../run/pipeline-files.ts"),
    import("../transform-from.ts"),
  ]);
  const request = { fields: given.fields, paths, numbers, outs, openDevice };
  const written = await watch(Object.values(paths), (progress) =>
    namingSource(given, () => runOnFiles({ ...request, progress })),
  );
  written.forEach(reportWritten);
}

const importHeavy = () => Promise.all([import("../transform-from.ts"), import("../progress.ts")]);

export async function execute(args: RunArguments): Promise<number> {
  const [{ givenTransform }, { progressBar }] = await importHeavy();
  const given = await givenTransform(args);
  const bar = progressBar();
  const watch: Execution["watch"] = (paths, work) =>
    work((fraction) => {
      if (!bar.isActive && (args.progress ?? paths.some((path) => statSync(path).size >= PROGRESS_BYTES)))
        bar.start(1, 0);
      bar.update(fraction);
    }).finally(() => bar.stop());
  using device = deviceFor(args.target);
  await (isPipeline(given.fields) ? runPipeline : runOp)(args, given, { openDevice: device.open, watch });
  return EXIT.success;
}
