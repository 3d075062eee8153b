/** The command line. A command's own module loads only when it is named. */
import { createRequire } from "node:module";
import yargs from "yargs";
import { FftError } from "../../../runtime/errors.ts";
import { type Command, EXIT, UsageError } from "./command.ts";
import { flagName } from "./flags.ts";

const COMMANDS: [usage: string, summary: string, load: () => Promise<Command>][] = [
  ["generate [config]", "Write modules or WGSL. Needs no GPU.", () => import("./commands/generate.ts")],
  ["run <input> [kernel]", "Transform a .npy or WAV file.", () => import("./commands/run.ts")],
  ["explain", "Show a transform's plan.", () => import("./commands/explain.ts")],
  ["verify [module]", "Check a transform on this GPU against the CPU.", () => import("./commands/verify.ts")],
  ["bench [module]", "Time a transform on this GPU.", () => import("./commands/bench.ts")],
  ["doctor", "Show the adapter, its limits and its f64.", () => import("./commands/doctor.ts")],
  ["schema", "Write the JSON Schemas of configs and descriptors.", () => import("./commands/schema.ts")],
];

/** A flag may also be spelt as the descriptor's field: `--input.window`, `--kernelShape`. */
const canonical = (word: string): string => word.replace(/^--[a-z][\w.-]*/, flagName);

function report(error: unknown): number {
  if (!(error instanceof FftError || error instanceof UsageError)) {
    console.error("fftgen: this is a bug in fftgen. Please report it with the command that you ran.\n", error);
    return EXIT.bug;
  }
  console.error(`fftgen: ${error.message}`);
  return error instanceof FftError && ["DEVICE", "PRECISION"].includes(error.code) ? EXIT.failure : EXIT.badInput;
}

/** Resolves to the exit code. */
export async function runCli(words: string[]): Promise<number> {
  let code: number = EXIT.success;
  const named = COMMANDS.some(([usage]) => usage.split(" ")[0] === words[0]);
  const parser = yargs(words.map(canonical))
    .scriptName("fftgen")
    .usage("$0 <command>\n\nCompiles FFT descriptors to WebGPU kernels.")
    .locale("en")
    .parserConfiguration({
      "camel-case-expansion": false,
      "dot-notation": false,
      "duplicate-arguments-array": false,
      "nargs-eats-options": true,
    })
    .version(createRequire(import.meta.url)("fftgen/package.json").version)
    .alias("help", "h")
    .demandCommand(1, "Name a command.")
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .wrap(Math.min(process.stdout.columns ?? 100, 120))
    .fail((message, error) => {
      if (error && error.name !== "YError") throw error;
      throw new UsageError(`${message}\nSee \`fftgen ${named ? `${words[0]} ` : ""}--help\`.`);
    });
  for (const [usage, summary, load] of COMMANDS) {
    parser.command(
      usage,
      summary,
      async (inner) => (await load()).define(inner),
      async (args) => {
        code = await (await load()).execute(args);
      },
    );
  }
  if (!named) {
    parser
      .example("$0 generate --op rfft --shape null,1024 --name spectrum --out src/fft", "")
      .example("$0 run speech.wav --op stft --frame 512 --plot speech.png", "");
  }
  return parser.parseAsync().then(() => code, report);
}
