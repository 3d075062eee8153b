/**
 * A step of the build. It bundles the compiled command line, as Node takes longer to find and link its several hundred
 * modules than a small job takes to run. Each `import()` still loads a file of its own, and dependencies stay outside.
 */
import { rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "dist/cli";

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["dist/compiler/tools/cli/main.js"],
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
