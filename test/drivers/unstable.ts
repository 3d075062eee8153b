/**
 * Programs from Debian unstable, whose Mesa has compilers for other GPUs. The packages are only unpacked into a cache
 * folder, with their own apt state and their own libc, so nothing that is installed on the machine changes.
 */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lavapipePrefix } from "../../compiler/tools/adapters.ts";

export const CACHE = join(dirname(lavapipePrefix()), "drivers");

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

const ARCHITECTURES = {
  amd64: { triplet: "x86_64-linux-gnu", loader: "ld-linux-x86-64.so.2" },
  arm64: { triplet: "aarch64-linux-gnu", loader: "ld-linux-aarch64.so.1" },
};

export type Architecture = keyof typeof ARCHITECTURES;

export const canUnpack = (): boolean => process.arch === "x64" && existsSync(KEYRING);

export const outputOf = ([program, ...words]: string[], env = {}): string =>
  execFileSync(program, words, {
    encoding: "utf8",
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 28,
    stdio: "pipe",
  });

/** The one that this machine's apt uses. */
function mirror(): string {
  const listed = outputOf(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]).split("\n");
  const found = listed.find((uri) => /\/debian\/?$/.test(uri));
  if (!found) throw new Error("apt names no mirror of Debian's archive.");
  return found;
}

/** The folder with the packages and all that they depend on. It appears only once it is whole. */
function unpacked(name: string, architecture: Architecture, packages: string[]): string {
  const root = join(CACHE, name);
  if (existsSync(root)) return root;
  console.error(`Unpacking ${packages.join(", ")} from Debian unstable into ${root}`);
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(`${root}-`);
  try {
    for (const folder of ["lists/partial", "archives/partial"]) mkdirSync(join(work, folder), { recursive: true });
    writeFileSync(join(work, "status"), "");
    writeFileSync(join(work, "sources.list"), `deb [signed-by=${KEYRING}] ${mirror()} unstable main\n`);
    const settings = {
      "Dir::Etc::SourceList": join(work, "sources.list"),
      "Dir::Etc::SourceParts": "-",
      "Dir::State": work,
      "Dir::State::Status": join(work, "status"),
      "Dir::Cache": work,
      "APT::Architecture": architecture,
      "APT::Architectures": architecture,
      "Acquire::Languages": "none",
    };
    // The machine's own apt hooks would act on its own cache.
    writeFileSync(join(work, "apt.conf"), "#clear APT::Update;\n");
    const options = Object.entries(settings).flatMap(([key, value]) => ["-o", `${key}=${value}`]);
    const apt = ["apt-get", "-qq", "-c", join(work, "apt.conf"), ...options];
    outputOf([...apt, "update"]);
    outputOf([...apt, "install", "--download-only", "--no-install-recommends", ...packages]);
    for (const file of readdirSync(join(work, "archives")).filter((each) => each.endsWith(".deb")))
      outputOf(["dpkg-deb", "--extract", join(work, "archives", file), join(work, "root")]);
    if (!existsSync(root)) renameSync(join(work, "root"), root);
  } finally {
    rmSync(work, { recursive: true });
  }
  return root;
}

export interface System {
  /** Its `/usr`, and its folders of libraries and of headers for this processor. */
  usr: string;
  libraries: string;
  headers: string;
  /** What comes before one of its programs on a command line. */
  launcher: string[];
}

export function systemWith(architecture: Architecture, packages: string[]): System {
  const { triplet, loader } = ARCHITECTURES[architecture];
  const usr = join(unpacked(architecture, architecture, packages), "usr");
  const libraries = join(usr, "lib", triplet);
  const emulator =
    architecture === "amd64" ? [] : [join(unpacked("qemu", "amd64", ["qemu-user"]), "usr/bin/qemu-aarch64")];
  return {
    usr,
    libraries,
    headers: join(usr, "include", triplet),
    launcher: [...emulator, join(libraries, loader), "--library-path", libraries],
  };
}
