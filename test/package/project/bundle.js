/** Makes each bundle that the arguments name as BUNDLER-PLATFORM-ENTRY, and prints its warnings and the sources that it kept. */
import { resolve } from "node:path";
import { promisify } from "node:util";
import commonjs from "@rollup/plugin-commonjs";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import fftgen from "fftgen/plugin";
import { rollup } from "rollup";
import webpack from "webpack";

async function withRollup({ entry, out, platform }) {
  const warnings = [];
  const bundle = await rollup({
    input: entry,
    plugins: [
      fftgen.rollup(),
      nodeResolve(platform === "node" ? { exportConditions: ["node"] } : { browser: true }),
      commonjs(),
    ],
    onwarn({ code, id, message }) {
      // TypeScript puts a helper of its own in that file, where Rollup's reading of `this` is the right one.
      if (code !== "THIS_IS_UNDEFINED" || !id.endsWith("dawn.js")) warnings.push(message);
    },
  });
  const { output } = await bundle.write({ dir: out, entryFileNames: "main.js" });
  return { warnings, sources: output.flatMap(({ moduleIds }) => moduleIds) };
}

async function withWebpack({ entry, out, platform }, settings) {
  const { compilation } = await promisify(webpack)({
    mode: "production",
    entry,
    target: platform === "node" ? "node20" : ["web", "es2022"],
    experiments: { outputModule: true },
    output: { path: resolve(out), filename: "main.js", chunkFilename: "[id].js", library: { type: "module" } },
    // Minifying would take most of the time, and joined modules hide their sources.
    optimization: { minimize: false, concatenateModules: false },
    performance: false,
    ...settings,
  });
  const { errors, warnings, chunks, chunkGraph } = compilation;
  if (errors.length > 0) throw new Error(errors[0].message);
  const modules = [...chunks].flatMap((chunk) => chunkGraph.getChunkModules(chunk));
  return {
    warnings: warnings.map(({ message }) => message),
    sources: modules.flatMap(({ resource }) => resource ?? []),
  };
}

const BUNDLERS = {
  rollup: withRollup,
  webpack: (build) => withWebpack(build, { plugins: [fftgen.webpack()] }),
  loader: (build) => withWebpack(build, { module: { rules: [{ test: /\.js$/, loader: "fftgen/loader" }] } }),
};

const reports = {};
for (const name of process.argv.slice(2)) {
  const [bundler, platform, entry] = name.split("-");
  reports[name] = await BUNDLERS[bundler]({ entry: `./${entry}.js`, out: `out/${name}`, platform });
}
console.log(JSON.stringify(reports));
