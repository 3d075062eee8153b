/**
 * A step of the build. It writes WebGPU's types into the package, so that a project needs no step of its own to get them.
 *
 * A reference to `@webgpu/types` would not do: it clashes with the DOM library of TypeScript 6, and needs that library in
 * TypeScript 5. So its text becomes a module, and each global interface takes its members from there only if nothing
 * else has declared WebGPU.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const read = (path: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(`@webgpu/types/${path}`), "utf8");
const write = (name: string, text: string): void =>
  writeFileSync(new URL(`../../../runtime/${name}.d.ts`, import.meta.url), text);

const CONSTANTS = ["GPUBufferUsage", "GPUColorWrite", "GPUMapMode", "GPUShaderStage", "GPUTextureUsage"];
const BASE_CLASSES = ["DOMException", "Event", "EventTarget"];
const IMAGE_CLASSES = [
  ...["HTMLCanvasElement", "HTMLImageElement", "HTMLVideoElement"],
  ...["ImageBitmap", "ImageData", "OffscreenCanvas", "VideoFrame"],
];

const eachLine = (names: string[], line: (name: string) => string): string => names.map(line).join("\n");

/** Without what it adds to the DOM's own interfaces. */
const standard = read("dist/index.d.ts").replace(/^interface (HTML\w+|OffscreenCanvas|\w*Navigator)\b[^}]*\}/gm, "");
const interfaces = [...new Set(standard.match(/(?<=^interface )GPU\w*/gm))].filter((name) => !CONSTANTS.includes(name));

// In a declaration file, one `export` makes a module that exports all its declarations.
write(
  "webgpu-standard",
  `/*\nFrom @webgpu/types.\n\n${read("LICENSE")}*/

export type InstanceOr<Name extends string, Otherwise> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;
${eachLine(BASE_CLASSES, (name) => `type ${name} = InstanceOr<"${name}", {}>;`)}
${eachLine(IMAGE_CLASSES, (name) => `type ${name} = InstanceOr<"${name}", never>;`)}
type BufferSource = ArrayBuffer | ArrayBufferView;
type PredefinedColorSpace = "display-p3" | "srgb";
type EventInit = { bubbles?: boolean; cancelable?: boolean; composed?: boolean };
type EventListenerOptions = { capture?: boolean };
type AddEventListenerOptions = EventListenerOptions & { once?: boolean; passive?: boolean };
type EventListenerOrEventListenerObject = ((event: Event) => void) | { handleEvent(event: Event): void };

${standard}`,
);

write(
  "webgpu-types",
  `/// <reference lib="esnext.disposable" />
import "#webgpu-constants";
import type * as standard from "./webgpu-standard.js";

type IfMissing<Members> = typeof globalThis extends { GPUDevice: unknown } ? {} : Members;

declare global {
${eachLine(interfaces, (name) => `  interface ${name} extends IfMissing<standard.${name}> {}`)}
  interface Navigator extends IfMissing<standard.NavigatorGPU> {}
  interface WorkerNavigator extends IfMissing<standard.NavigatorGPU> {}
}
`,
);

// These merge with those of @webgpu/types. From TypeScript 6.0.4 and 7.1 on, the DOM library has them in a form that does
// not merge, so there package.json leads "#webgpu-constants" elsewhere.
write(
  "webgpu-constants",
  `import type * as standard from "./webgpu-standard.js";

declare global {
${eachLine(CONSTANTS, (name) => `  interface ${name} extends standard.${name} {}\n  var ${name}: ${name};`)}
}
`,
);
