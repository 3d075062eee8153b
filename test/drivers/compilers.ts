/** Mesa's compilers for GPUs that the machine need not have. A shim stands in for the kernel's driver, and nothing runs. */
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { GpuName } from "../../compiler/descriptor/gpu.ts";
import { checksum } from "../../compiler/tools/module/header.ts";
import { type Architecture, outputOf, type System, systemWith } from "./unstable.ts";

export interface Statistics {
  /** Of 32 bits, for one invocation. */
  registers: number;
  /** The stores of registers to memory. */
  spills: number;
  codeBytes: number;
}

interface Compiler {
  title: string;
  gpu: GpuName;
  /** Debian builds the Mali driver only for Arm, so that one runs in an emulator, ten times as slowly. */
  architecture: Architecture;
  driver: string;
  shim: string;
  env?: Record<string, string>;
  read(reported: Record<string, number>): Statistics;
}

export const COMPILERS = {
  m1: {
    title: "Apple M1",
    gpu: "apple",
    architecture: "amd64",
    driver: "asahi",
    shim: "asahi",
    // It counts registers of 16 bits.
    read: (all) => ({ registers: Math.ceil(all.GPRs / 2), spills: all.Spills, codeBytes: all["Code size"] }),
  },
  a740: {
    title: "Adreno 740",
    gpu: "adreno",
    architecture: "amd64",
    driver: "freedreno",
    shim: "freedreno",
    env: { FD_GPU_ID: "740" },
    // It counts vectors of four registers, and words of code.
    read: (all) => ({
      registers: 4 * all["Registers used"],
      spills: all["STP Count"],
      codeBytes: 4 * all["Code size"],
    }),
  },
  rdna3: {
    title: "AMD RDNA3",
    gpu: "amd",
    architecture: "amd64",
    driver: "radeon",
    shim: "amdgpu",
    env: { AMDGPU_GPU_ID: "navi31" },
    // Scalar registers spill into vector ones, not into memory.
    read: (all) => ({ registers: all.VGPRs, spills: all["Spilled VGPRs"], codeBytes: all["Code size"] }),
  },
  g610: {
    title: "Mali-G610",
    gpu: "mali",
    architecture: "arm64",
    driver: "panfrost",
    shim: "panfrost",
    env: { PAN_GPU_ID: "a867", PAN_I_WANT_A_BROKEN_VULKAN_DRIVER: "1" },
    read: (all) => ({ registers: all["Registers used"], spills: all.Spills, codeBytes: all["Code size"] }),
  },
} satisfies Record<string, Compiler>;

export type CompilerName = keyof typeof COMPILERS;

export const COMPILER_NAMES = Object.keys(COMPILERS) as CompilerName[];

const MESA = ["mesa-vulkan-drivers", "mesa-drm-shim", "libvulkan-dev", "tcc", "libc6-dev"];
const PACKAGES = { amd64: [...MESA, "dawn-tools"], arm64: MESA };

const SOURCE = fileURLToPath(new URL("statistics.c", import.meta.url));

/** What is made from a system's programs lies beside them, and so goes when they do. */
function madeOnce({ usr }: System, name: string, make: (path: string) => void): string {
  const folder = join(usr, "../made");
  const path = join(folder, name);
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  make(`${path}.${process.pid}`);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

function statisticsProgram(system: System): string {
  const { usr, libraries, headers, launcher } = system;
  const includes = [join(libraries, "tcc/include"), join(usr, "include"), headers].map((folder) => `-I${folder}`);
  const objects = ["crt1.o", "libc.so.6", "libvulkan.so.1"].map((file) => join(libraries, file));
  return madeOnce(system, `statistics-${checksum(readFileSync(SOURCE))}`, (path) =>
    outputOf([
      ...launcher,
      join(usr, "bin/tcc"),
      "-nostdinc",
      "-nostdlib",
      `-L${libraries}`,
      ...includes,
      SOURCE,
      ...objects,
      "-o",
      path,
    ]),
  );
}

/** By Tint, with the bounds checks and the zeroing of workgroup memory that a browser adds. */
function spirvOf(code: string, work: string): string {
  const system = systemWith("amd64", PACKAGES.amd64);
  return madeOnce(system, `${checksum(code)}.spv`, (path) => {
    const source = join(work, "shader.wgsl");
    writeFileSync(source, code);
    outputOf([...system.launcher, join(system.usr, "bin/tint"), "--format", "spirv", source, "-o", path]);
  });
}

/** For shaders that bind only buffers, all in group 0. Results are kept on disk, so only new shaders are compiled. */
export function statisticsOf(name: CompilerName, shaders: string[]): Statistics[] {
  const { title, architecture, driver, shim, env, read }: Compiler = COMPILERS[name];
  const system = systemWith(architecture, PACKAGES[architecture]);
  const program = statisticsProgram(system);
  const work = mkdtempSync(join(tmpdir(), "fftgen-drivers-"));
  const compile = (code: string): string =>
    outputOf(
      [
        ...system.launcher,
        "--preload",
        join(system.libraries, `lib${shim}_noop_drm_shim.so`),
        program,
        spirvOf(code, work),
      ],
      {
        ...env,
        VK_DRIVER_FILES: join(system.usr, `share/vulkan/icd.d/${driver}_icd.json`),
        VK_LOADER_LAYERS_DISABLE: "~all~",
        MESA_SHADER_CACHE_DISABLE: "true",
        XDG_RUNTIME_DIR: work,
      },
    );
  try {
    return shaders.map((code) => {
      const path = madeOnce(system, `${checksum(code)}.${name}`, (fresh) => writeFileSync(fresh, compile(code)));
      const reported = JSON.parse(readFileSync(path, "utf8"));
      if (!reported)
        throw new Error(`The compiler for ${title} refuses this shader:\n${code.split("\n", 2).join("\n")}`);
      return read(reported);
    });
  } finally {
    rmSync(work, { recursive: true });
  }
}
