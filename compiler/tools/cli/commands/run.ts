import { clip } from "../../../descriptor/options.ts";
import { isPipeline } from "../../../descriptor/pipeline-schema.ts";
import { isTableFormat, OUTPUT_FORMATS, outputFormatOf } from "../../files/arrays/destinations.ts";
import { dtypeOf } from "../../files/arrays/result.ts";
import { STANDARD_STREAM } from "../../files/standard-streams.ts";
import { DECIMAL_MARKS } from "../../files/tables/numbers.ts";
import type { Peak } from "../../run/peaks.ts";
import type { RunReport, RunRequest } from "../../run/request.ts";
import { type Arguments, EXIT, UsageError } from "../command.ts";
import { deviceFor, deviceNameOf } from "../device.ts";
import { DEVICE_NAMES, GPU_FLAG, TARGET_FLAG } from "../flags/common.ts";
import {
  CONFIG_FLAGS,
  DESCRIPTOR_EPILOGUE,
  DESCRIPTOR_FIELDS,
  descriptorFlags,
  isLayoutField,
  SOURCE_FLAG,
} from "../flags/descriptor-flags.ts";
import { choiceFlag, inGroup, integerFlag, positiveFlag, severalFlag, switchFlag, textFlag } from "../flags/flag.ts";
import { namedValuesOf, splitName } from "../flags/pipeline-flags.ts";

/** A smaller file is done before a bar could be read. */
const PROGRESS_BYTES = 2 ** 25;

const MAGNITUDE_DIGITS = 6;

export const syntax = {
  positionals: {
    files: severalFlag(
      "A .npy, .npz, WAV, FLAC, PNG, JPEG, CSV, TSV or SigMF file, or - for standard input, and then a convolution's kernel. For a pipeline, each input as NAME=FILE or NAME=NUMBER. FILE:PART picks an array of an .npz or columns of a table.",
    ),
  },
  flags: {
    ...inGroup("Input:", {
      column: textFlag("A table's column, by heading or by number from 1. Several, as a,b, are channels."),
      decimal: choiceFlag("A table's decimal mark, where its numbers leave it open.", DECIMAL_MARKS),
      raw: textFlag("Read bare samples of this type: f32, i16, u8 and so on, or cf32, ci16, cu8 for I/Q."),
      channels: integerFlag("How many channels are interleaved in bare samples. Default: 1.", 1),
      "sample-rate": positiveFlag("In Hz. Default: the files' own."),
    }),
    ...inGroup("Output:", {
      out: severalFlag(
        "A .npy, .npz, .wav, .png, .csv or .tsv file, or - for standard output. For a pipeline its last expression, or each variable as NAME=FILE.",
      ),
      "out-format": choiceFlag("The format of standard output. Default: npy.", OUTPUT_FORMATS),
      plot: textFlag("A .png file for the spectrum, spectrogram or signal."),
      peaks: integerFlag("Print this many of the strongest frequencies.", 1),
      progress: switchFlag("Show a progress bar. Default: for 32 MiB of data or more."),
    }),
    device: choiceFlag(
      "gpu insists on an adapter, even in software. Default: a GPU in hardware if the job repays its start-up, or else the CPU.",
      DEVICE_NAMES,
    ),
    target: TARGET_FLAG,
    gpu: GPU_FLAG,
    ...CONFIG_FLAGS,
    ...SOURCE_FLAG,
    ...descriptorFlags(DESCRIPTOR_FIELDS.filter((field) => !isLayoutField(field))),
  },
  examples: [
    "rows.npy --op rfft --axes -1 --out spectra.npy",
    "speech.wav --op stft --frame 512 --plot speech.png",
    "log.csv --column volts --sample-rate 1000 --peaks 3",
    "capture.iq --raw cu8 --sample-rate 2.4e6 --peaks 5",
    "photo.jpg blur.csv --op convolve --mode same --out soft.png",
    "x=speech.flac gain=0.5 --source 'gain * abs(hilbert(x))' --out envelope.wav",
    "a=one.png b=two.png --source register.py --out peak=peak.csv",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

type RunArguments = Arguments<typeof syntax>;

/** Refuses a destination of no known format, and flags that no destination uses. */
function checkDestinations(args: RunArguments, paths: string[]): void {
  const formats = paths.map((path) => outputFormatOf(path, args["out-format"]));
  const piped = formats[paths.indexOf(STANDARD_STREAM)];
  if (args["out-format"] && !piped)
    throw new UsageError("--out-format applies to `--out -`. A file's extension gives its format, so leave it out.");
  if (piped && args.peaks) throw new UsageError("--peaks and `--out -` both write standard output. Keep one.");
  if (piped && !isTableFormat(piped) && process.stdout.isTTY)
    throw new UsageError(
      `Standard output is a terminal, and ${piped} is binary. Redirect it, or add --out-format csv.`,
    );
  const usesRate = args.plot || args.peaks || formats.some((format) => format === "wav" || isTableFormat(format));
  if (args["sample-rate"] && !usesRate)
    throw new UsageError(
      "--sample-rate only applies to --plot, --peaks, WAV and CSV output. Add one, or leave it out.",
    );
}

function filesOfOp(args: RunArguments) {
  const { files = [], out: outs = [], plot, peaks } = args;
  const [input, kernel, extra] = files;
  const [out, other] = new Set(outs);
  if (input === undefined) throw new UsageError("Name the file to transform. See `fftgen run --help`.");
  if (extra !== undefined) throw new UsageError(`"${clip(extra)}" is one argument too many.`);
  if (other !== undefined)
    throw new UsageError(`--out is given twice, as ${clip(out)} and as ${clip(other)}. Keep one.`);
  if (!out && !plot && !peaks)
    throw new UsageError("Say where the result goes: --out FILE, --plot OUT.png or --peaks N.");
  if (plot && !/\.png$/i.test(plot))
    throw new UsageError(`--plot writes PNG, but names ${plot}. End the name with .png.`);
  checkDestinations(args, outs);
  return { input, kernel, out, plot, peaks };
}

/** A line for each peak, with tabs between the cells, under a header. */
function peakTable(peaks: Peak[]): string {
  const inHertz = peaks.some(({ hertz }) => hertz !== undefined);
  const rows = peaks.map(({ bin, hertz, magnitude }) => [
    ...(inHertz ? [Number(hertz?.toPrecision(12))] : []),
    bin,
    Number(magnitude.toPrecision(MAGNITUDE_DIGITS)),
  ]);
  return [[...(inHertz ? ["frequency_hz"] : []), "bin", "magnitude"], ...rows].map((row) => row.join("\t")).join("\n");
}

type Report = RunReport & { peaks?: Peak[] };

function print({ written, warnings, peaks }: Report, plot?: string): void {
  const onDisk = written.filter(({ path }) => path !== STANDARD_STREAM);
  // Data on standard output is not mixed with messages.
  const tell = peaks || onDisk.length < written.length ? console.error : console.log;
  for (const { path, result } of onDisk) {
    // The other formats have types of their own.
    const type = ["npy", "npz"].includes(outputFormatOf(path)) ? `${dtypeOf(result)}, ` : "";
    tell(`wrote ${path}: ${type}shape [${result.shape.join(", ")}]`);
  }
  if (plot) tell(`wrote ${plot}`);
  for (const warning of warnings) console.error(`fftgen: ${warning}`);
  if (peaks) console.log(peakTable(peaks));
}

async function runOp(args: RunArguments, request: RunRequest): Promise<Report> {
  if (request.fields.op === undefined && args.files?.some((word) => splitName(word).name))
    throw new UsageError("Inputs with names are for a pipeline. Add --source, or for a plain transform --op.");
  const files = filesOfOp(args);
  const { transformFile } = await import("../../run/transform-file.ts");
  return transformFile({ ...request, ...files });
}

async function runPipeline(args: RunArguments, request: RunRequest): Promise<Report> {
  const foreign = (["plot", "peaks"] as const).find((flag) => args[flag] !== undefined);
  if (foreign) {
    throw new UsageError(
      `--${foreign} does not apply to a pipeline. Pipe its result on: fftgen run ... --out - | fftgen run - --op rfft --${foreign} ...`,
    );
  }
  const { paths, numbers } = namedValuesOf(args.files ?? []);
  const outs = (args.out ?? []).map(splitName).map(({ name, value }) => ({ name, path: value }));
  if (outs.length === 0) throw new UsageError("Say where the result goes: --out FILE, or --out NAME=FILE.");
  checkDestinations(
    args,
    outs.map(({ path }) => path),
  );
  const { runOnFiles } = await import("../../run/pipeline-files.ts");
  return runOnFiles({ ...request, paths, numbers, outs });
}

const importHeavy = () => Promise.all([import("../transform-from.ts"), import("../progress.ts")]);

export async function execute(args: RunArguments): Promise<number> {
  const [{ givenTransform, namingSource }, { progressBar }] = await importHeavy();
  const given = await givenTransform(args);
  const { column, decimal, raw, channels } = args;
  const bar = progressBar();
  using device = deviceFor(args.target);
  const request: RunRequest = {
    fields: given.fields,
    reading: { column, decimal, raw, channels },
    outFormat: args["out-format"],
    sampleRate: args["sample-rate"],
    device: deviceNameOf(args),
    gpu: args.gpu,
    openDevice: device.open,
    progress(fraction, inputBytes) {
      if (!bar.isActive && (args.progress ?? inputBytes >= PROGRESS_BYTES)) bar.start(1, 0);
      bar.update(fraction);
    },
  };
  const run = isPipeline(given.fields) ? runPipeline : runOp;
  print(await namingSource(given, () => run(args, request)).finally(() => bar.stop()), args.plot);
  return EXIT.success;
}
