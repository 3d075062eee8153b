import { defineConfig } from "vitest/config";

/** These need browsers, Deno, other projects, a registry or several minutes, so `npm test` leaves them to their own scripts. */
const SUITES = ["browser", "cookbook", "deno", "drivers", "large", "package"];

const project = (name: string, include: string, options: object = {}) => ({
  extends: true as const,
  test: { name, include: [`${include}/**/*.test.ts`], setupFiles: ["test/support/setup/doze.ts"], ...options },
});

export default defineConfig({
  ssr: { resolve: { conditions: ["fftgen-source", "node"] } },
  test: {
    // Dawn is a native module that reads the process's environment: give each file a process, not a thread.
    pool: "forks",
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    // A software adapter takes seconds to compile one kernel.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      project("core", "test", { exclude: [...SUITES, "site"].map((suite) => `test/${suite}/**`) }),
      project("site", "test/site", { globalSetup: "test/site/support/setup.ts", setupFiles: [], isolate: false }),
      ...SUITES.map((suite) => project(suite, `test/${suite}`)),
    ],
  },
});
