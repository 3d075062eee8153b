/** The command line. A command's own module loads only when it is named. */
import { createRequire } from "node:module";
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

/** yargs does not export the class of its own errors. */
const isUsersError = (error: unknown): error is Error =>
  error instanceof FftError || error instanceof UsageError || (error instanceof Error && error.name === "YError");

function report(error: unknown): number {
  if (!isUsersError(error)) {
    console.error("fftgen: this is a bug in fftgen. Please report it with the command that you ran.\n", error);
    return EXIT.bug;
  }
  console.error(`fftgen: ${error.message}`);
  return error instanceof FftError && ["DEVICE", "PRECISION"].includes(error.code) ? EXIT.failure : EXIT.badInput;
}

const OVERVIEW = `Compiles FFT descriptors to WebGPU kernels.

Commands:
${COMMANDS.map(([usage, summary]) => `  fftgen ${usage.padEnd(22)}${summary}`).join("\n")}

Examples:
  fftgen generate --op rfft --shape null,1024 --name spectrum --out src/fft
  fftgen run speech.wav --op stft --frame 512 --plot speech.png

\`fftgen COMMAND --help\` lists a command's flags, and \`fftgen --version\` prints the version.`;

async function parseAndExecute(words: string[]): Promise<number> {
  const { default: yargs } = await import("yargs");
  let code: number = EXIT.success;
  const named = COMMANDS.some(([usage]) => usage.split(" ")[0] === words[0]);
  const parser = yargs(words.map(canonical))
    .scriptName("fftgen")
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
      throw error ?? new UsageError(`${message}\nSee \`fftgen ${named ? `${words[0]} ` : ""}--help\`.`);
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
  await parser.parseAsync();
  return code;
}

/** Resolves to the exit code. */
export async function runCli(words: string[]): Promise<number> {
  // Loading the parser takes longer than starting Node, and the overview does not need it.
  if (words.length > 1 || !["--help", "-h", "help"].includes(words[0])) return parseAndExecute(words).catch(report);
  console.log(OVERVIEW);
  return EXIT.success;
}
