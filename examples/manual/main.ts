/** The repository's own Markdown, one file at a time: `?page=pipelines` is docs/pipelines.md. */
import { marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { highlightBlocks } from "../shared/code.ts";
import { create, element, start } from "../shared/page.ts";

const nameOf = (path: string): string => path.replace(/^(\.\.\/)*(docs\/)?/, "").replace(/\.md$/, "");
const byName = <Value>(files: Record<string, Value>): Map<string, Value> =>
  new Map(Object.entries(files).map(([path, value]) => [nameOf(path), value]));

const texts = byName({
  ...import.meta.glob<string>("../../README.md", { query: "?raw", import: "default", eager: true }),
  ...import.meta.glob<string>("../../docs/*.md", { query: "?raw", import: "default", eager: true }),
});
const pictures = byName(
  import.meta.glob<string>("../../docs/*.svg", { query: "?url", import: "default", eager: true }),
);

const titleOf = (text: string): string => text.slice("# ".length, text.indexOf("\n"));

marked.use(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === "image") token.href = pictures.get(nameOf(token.href));
  },
  renderer: {
    link({ href, tokens }) {
      if (/^(#|https?:)/.test(href)) return false;
      const [path, heading = ""] = href.split("#");
      const words = this.parser.parseInline(tokens);
      // The site does not hold the repository's other files.
      return texts.has(nameOf(path)) ? `<a href="?page=${nameOf(path)}#${heading}">${words}</a>` : words;
    },
  },
});

start(() => {
  const current = new URLSearchParams(location.search).get("page") ?? "README";
  for (const [name, text] of texts) {
    const properties = { href: `?page=${name}`, ariaCurrent: name === current ? "page" : null };
    element("contents").append(create("a", properties, name === "README" ? "Start here" : titleOf(text)));
  }
  const text = texts.get(current);
  if (!text) throw new Error(`The manual has no page named "${current}".`);
  document.title = `${titleOf(text)} · ${document.title}`;
  element("text").innerHTML = marked.parse(text, { async: false });
  highlightBlocks();
  element<HTMLElement | null>(location.hash.slice(1))?.scrollIntoView();
});
