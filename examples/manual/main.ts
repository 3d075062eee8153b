/** The repository's own Markdown, one file at a time, as in `?page=docs/pipelines.md`. */
import { marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";
import { highlightBlocks } from "../shared/code.ts";
import { create, element, start } from "../shared/page.ts";

const FIRST_PAGE = "README.md";

/** By their paths from the repository's root. */
const filesOf = <Value>(found: Record<string, Value>): Map<string, Value> =>
  new Map(Object.entries(found).map(([path, value]) => [path.replace("../../", ""), value]));

const pages = filesOf(
  import.meta.glob<string>(["../../*.md", "../../docs/**/*.md"], { query: "?raw", import: "default" }),
);
const pictures = filesOf(
  import.meta.glob<string>("../../docs/**/*.svg", { query: "?url", import: "default", eager: true }),
);
const current = new URLSearchParams(location.search).get("page") ?? FIRST_PAGE;

function resolve(href: string): { path: string; hash: string } {
  const { pathname, hash } = new URL(href, `file:///${current}`);
  return { path: pathname.slice(1), hash };
}

marked.use(gfmHeadingId(), {
  walkTokens(token) {
    if (token.type === "image") token.href = pictures.get(resolve(token.href).path) ?? token.href;
  },
  renderer: {
    link({ href, tokens }) {
      if (/^(#|https?:)/.test(href)) return false;
      const { path, hash } = resolve(href);
      const words = this.parser.parseInline(tokens);
      if (path === "examples/README.md") return `<a href="../">${words}</a>`;
      // The site does not hold the repository's other files.
      return pages.has(path) ? `<a href="?page=${path}${hash}">${words}</a>` : words;
    },
  },
});

async function read(path: string): Promise<string> {
  const load = pages.get(path);
  if (!load) throw new Error(`The manual has no page named "${path}".`);
  return load();
}

/** The first page lists the others, each at the start of a table's row. */
async function showContents(): Promise<void> {
  const rows = (await read(FIRST_PAGE)).matchAll(/^\| \[(.+?)\]\((.+?)\)/gm);
  const listed = [...rows].map(([, title, path]) => [title, path]).filter(([, path]) => pages.has(path));
  for (const [title, path] of [["Start here", FIRST_PAGE], ...listed])
    element("contents").append(
      create("a", { href: `?page=${path}`, ariaCurrent: path === current ? "page" : null }, title),
    );
}

start(async () => {
  await showContents();
  element("text").innerHTML = await marked.parse(await read(current));
  document.title = `${document.querySelector("h1")?.textContent} · ${document.title}`;
  highlightBlocks();
  element<HTMLElement | null>(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
});
