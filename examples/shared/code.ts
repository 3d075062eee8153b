/** Source code in colour. */

import type { Program } from "fftgen";
import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import rust from "highlight.js/lib/languages/rust";
import typescript from "highlight.js/lib/languages/typescript";
import stripIndent from "strip-indent";
import { create, element } from "./page.ts";

// Rust's grammar is near enough for WGSL.
for (const [name, grammar] of Object.entries({ bash, json, python, typescript, wgsl: rust }))
  hljs.registerLanguage(name, grammar);
hljs.registerAliases("js", { languageName: "typescript" });

/** The HTML of some code, whose text is escaped. */
export const highlight = (code: string, language: string): string => hljs.highlight(code, { language }).value;

/** Colours each `<code class="language-NAME">`. */
export function highlightBlocks(): void {
  for (const block of document.querySelectorAll<HTMLElement>('code[class^="language-"]')) {
    const language = block.className.replace("language-", "");
    if (hljs.getLanguage(language)) block.innerHTML = highlight(block.textContent, language);
  }
}

/** Shows a plan's source in the element `source`, with a link that opens it in the playground. */
export function showPipeline({ program: { descriptor } }: { program: Program }): void {
  const code = create("code", { innerHTML: highlight(stripIndent(String(descriptor.source)).trim(), "python") });
  const href = `../playground/${location.search}#${encodeURIComponent(JSON.stringify(descriptor))}`;
  const link = create("a", { href }, "See which lines fuse into which pass");
  element("source").replaceChildren(create("pre", {}, code), create("p", { className: "note" }, link));
}
