/** The command line. The flag parser and a command's own module load only when that command is named. */
import { createRequire } from "node:module";
import { FftError } from "../../../runtime/errors.ts";
import { nearestChoice } from "../../descriptor/refuse.ts";
import { withProtectedInputs } from "../files/protected-inputs.ts";
import { type Command, EXIT, UsageError } from "./command.ts";

const COMMANDS: [usage: string, summary: string, load: () => Promise<Command>][] = [
  ["generate [config]", "Write modules or WGSL. Needs no GPU.", () => import("./commands/generate.ts")],
  ["run <files...>", "Transform arrays, sounds, images, tables or I/Q files.", () => import("./commands/run.ts")],
  ["explain", "Show a transform's plan.", () => import("./commands/explain.ts")],
  [
    "verify [module]",
    "Check a transform on this GPU or the CPU against a reference.",
    () => import("./commands/verify.ts"),
  ],
  ["bench [module]", "Time a transform on this GPU or the CPU.", () => import("./commands/bench.ts")],
  ["tune", "Search for a faster plan on this GPU, and save it.", () => import("./commands/tune.ts")],
  ["doctor", "Show the adapter, its limits and its f64.", () => import("./commands/doctor.ts")],
  ["schema", "Write the JSON Schemas of configs and descriptors.", () => import("./commands/schema.ts")],
];

const nameOf = (usage: string): string => usage.split(" ")[0];

function report(error: unknown): number {
  if (!(error instanceof FftError || error instanceof UsageError)) {
    console.error("fftgen: this is a bug in fftgen. Please report it with the command that you ran.\n", error);
    return EXIT.bug;
  }
  console.error(`fftgen: ${error.message}`);
  return error instanceof FftError && ["DEVICE", "PRECISION"].includes(error.code) ? EXIT.failure : EXIT.badInput;
}

const OVERVIEW = `Compiles FFT descriptors to WebGPU kernels, and to WebAssembly.

Commands:
${COMMANDS.map(([usage, summary]) => `  fftgen ${usage.padEnd(22)}${summary}`).join("\n")}

Examples:
  fftgen generate --op rfft --shape null,1024 --name spectrum --out src/fft
  fftgen run speech.wav --op stft --frame 512 --plot speech.png
  fftgen run x=speech.wav --source 'abs(hilbert(x))' --out envelope.npy

\`fftgen COMMAND --help\` lists a command's flags, and \`fftgen --version\` prints the version.`;

async function execute([usage, summary, load]: (typeof COMMANDS)[number], words: string[]): Promise<number> {
  const [{ parseWords }, command] = await Promise.all([import("./flags/parse.ts"), load()]);
  if (words.includes("--help") || words.includes("-h")) {
    const { helpOf } = await import("./flags/help.ts");
    console.log(await helpOf(usage, summary, command.syntax));
    return EXIT.success;
  }
  let args: Record<string, unknown>;
  try {
    args = parseWords(words, command.syntax);
  } catch (error) {
    (error as Error).message += `\nSee \`fftgen ${nameOf(usage)} --help\`.`;
    throw error;
  }
  return command.execute(args);
}

async function dispatch([first, ...rest]: string[]): Promise<number> {
  const command = COMMANDS.find(([usage]) => nameOf(usage) === first);
  if (command) return execute(command, rest);
  if (first === "help" && rest.length > 0) return dispatch([rest[0], "--help"]);
  if (first === "--version") console.log(createRequire(import.meta.url)("fftgen/package.json").version);
  else if (["--help", "-h", "help"].includes(first)) console.log(OVERVIEW);
  else {
    const guess =
      first &&
      nearestChoice(
        first,
        COMMANDS.map(([usage]) => nameOf(usage)),
      );
    throw new UsageError(
      guess ? `There is no command "${first}". Did you mean ${guess}?` : `Name a command first.\n\n${OVERVIEW}`,
    );
  }
  return EXIT.success;
}

/** Resolves to the exit code. */
export const runCli = (words: string[]): Promise<number> => withProtectedInputs(() => dispatch(words)).catch(report);
