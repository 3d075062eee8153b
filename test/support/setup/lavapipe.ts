import { tmpdir } from "node:os";
import { softwareDrivers } from "../../../compiler/tools/adapters.ts";

/** Points Deno and Firefox at lavapipe, where it is installed and the environment names no other driver. */
export function lavapipeEnvironment() {
  const lavapipe = softwareDrivers().find(({ name }) => name === "lavapipe");
  return { VK_ICD_FILENAMES: lavapipe?.manifest, XDG_RUNTIME_DIR: tmpdir(), ...process.env };
}
