/** Each bundles a project's file as an ES module, into `out`, and gives its warnings and the source files that it kept. */
import { join } from "node:path";
import { promisify } from "node:util";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import webpack from "webpack";

interface Build {
  folder: string;
  entry: string;
  out: string;
  platform: "browser" | "node";
}

export async function withRollup({ folder, entry, out, platform }: Build, plugins) {
  const warnings: string[] = [];
  const resolver = nodeResolve(platform === "node" ? { exportConditions: ["node"] } : { browser: true });
  const bundle = await rollup({
    input: join(folder, entry),
    plugins: [...plugins, resolver],
    preserveEntrySignatures: "allow-extension",
    onwarn: ({ message }) => warnings.push(message),
  });
  const { output } = await bundle.write({ dir: join(folder, out), entryFileNames: "main.js" });
  return { warnings, sources: output.flatMap(({ moduleIds }) => moduleIds) };
}

export async function withWebpack({ folder, entry, out, platform }: Build, plugins, rules = []) {
  const stats = await promisify(webpack)({
    mode: "production",
    context: folder,
    entry: `./${entry}`,
    target: platform === "node" ? "node20" : ["web", "es2022"],
    experiments: { outputModule: true },
    output: { path: join(folder, out), filename: "main.js", chunkFilename: "[id].js", library: { type: "module" } },
    // Minifying would take most of the time, and joined modules hide their sources.
    optimization: { minimize: false, concatenateModules: false },
    performance: false,
    module: { rules },
    plugins,
  });
  const { errors, warnings, chunks, chunkGraph } = stats.compilation;
  if (errors.length > 0) throw errors[0];
  return {
    warnings: warnings.map(({ message }) => message),
    sources: [...chunks]
      .flatMap((chunk) => chunkGraph.getChunkModules(chunk))
      .map((module) => module.identifier().split("!").at(-1)),
  };
}
