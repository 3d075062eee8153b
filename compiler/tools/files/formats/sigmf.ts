/** SigMF radio captures: bare samples in NAME.sigmf-data, described by NAME.sigmf-meta, or both in a tar archive. */
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { createTarDecoder } from "modern-tar";
import * as v from "valibot";
import type { StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { parseJson } from "../text/json.ts";
import { decodeText, MOST_TEXT_FILE_BYTES } from "../text/read-text.ts";
import { openRaw, sampleTypeOf } from "./raw.ts";

const [META, DATA] = [".sigmf-meta", ".sigmf-data"];

const countFrom = (least: number) => v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(least)), least);

/** The fields that change how the samples are read. */
const METADATA = v.object({
  global: v.object({
    "core:datatype": v.string(),
    "core:sample_rate": v.optional(v.pipe(v.number(), v.finite(), v.gtValue(0))),
    "core:num_channels": countFrom(1),
    "core:trailing_bytes": countFrom(0),
    "core:dataset": v.optional(v.pipe(v.string(), v.regex(/^[^/\\\0]+$/, "it must name a file in the same folder"))),
  }),
  captures: v.optional(
    v.array(v.object({ "core:header_bytes": countFrom(0), "core:frequency": v.optional(v.number()) })),
    [],
  ),
});

type Metadata = v.InferOutput<typeof METADATA>;

function readMetadata(file: InputFile): Metadata {
  if (file.size > MOST_TEXT_FILE_BYTES) throw file.error(`has more than ${MOST_TEXT_FILE_BYTES} bytes of metadata.`);
  const given = parseJson(decodeText(file.bytes(0, file.size, "its metadata")), file.path);
  const { success, output, issues } = v.safeParse(METADATA, given, { abortEarly: true });
  if (!success)
    throw file.error(`has no valid ${v.getDotPath(issues[0]) ?? "SigMF object"}: ${issues[0].message.slice(0, 120)}.`);
  if (output.captures.slice(1).some((capture) => capture["core:header_bytes"] > 0))
    throw file.error("describes samples with headers between them. Convert them to a conforming SigMF dataset.");
  return output;
}

function recordingIn(data: InputFile, { global, captures }: Metadata): StoredArray {
  const type = sampleTypeOf(global["core:datatype"], `The core:datatype of ${data.path}`);
  const [start, end] = [captures[0]?.["core:header_bytes"], data.size - global["core:trailing_bytes"]];
  const [frequency, retuned] = new Set(captures.map((capture) => capture["core:frequency"]));
  return {
    ...openRaw(data, type, global["core:num_channels"], start, end),
    sampleRate: global["core:sample_rate"],
    centerFrequency: retuned === undefined ? frequency : undefined,
  };
}

async function openArchive(archive: InputFile, files: OpenFiles): Promise<StoredArray> {
  const members = new Map<string, InputFile>();
  const bytes = Readable.toWeb(Readable.from(archive.pieces(), { objectMode: false })) as ReadableStream<Uint8Array>;
  for await (const { header, body } of bytes.pipeThrough(createTarDecoder({ strict: true }))) {
    // macOS adds a file that starts with ._ beside each real one.
    const isReal = header.type === "file" && !basename(header.name).startsWith("._");
    const extension = [META, DATA].find((each) => isReal && header.name.endsWith(each));
    if (!extension) {
      await body.cancel();
      continue;
    }
    if (members.has(extension)) throw archive.error("holds several recordings. Extract one of them with tar.");
    const member = files.temporary(archive.path);
    for await (const piece of body) member.append(piece);
    members.set(extension, member);
  }
  const [meta, data] = [members.get(META), members.get(DATA)];
  if (!meta || !data) throw archive.error(`holds no ${meta ? DATA : META} file.`);
  return recordingIn(data, readMetadata(meta));
}

/** `file` is either half of a recording, or an archive. */
export async function openSigmf(file: InputFile, files: OpenFiles): Promise<StoredArray> {
  const [, stem, extension] = /^(.*)(\.sigmf-....)$/is.exec(file.path) ?? [];
  if (!extension) return file.decoding(() => openArchive(file, files));
  const metadata = readMetadata(extension.toLowerCase() === META ? file : files.open(stem + META));
  const dataset = metadata.global["core:dataset"];
  return recordingIn(files.open(dataset ? join(dirname(stem), dataset) : stem + DATA), metadata);
}
