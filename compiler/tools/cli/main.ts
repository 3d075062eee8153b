#!/usr/bin/env node
import { runCli } from "./cli.ts";
import { EXIT } from "./command.ts";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code === "EPIPE") return;
  console.error(`fftgen: Cannot write standard output: ${error.message}.`);
  process.exit(EXIT.badInput);
});
process.exitCode = await runCli(process.argv.slice(2));
