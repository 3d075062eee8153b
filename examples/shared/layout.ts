/** A Vite plugin that puts the site's head and navigation around each page, and builds every page. */
import type { Plugin } from "vite";

/** Each folder that holds an index.html, with its name in the navigation. */
const PAGES = {
  fluid: "Fluid",
  spectrogram: "Spectrogram",
  filter: "Filter",
  ocean: "Ocean",
  playground: "Playground",
  benchmark: "Benchmark",
};

const HEAD = `
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="icon" href="/shared/logo.svg">
  <link rel="stylesheet" href="/shared/styles/index.css">`;

const FOLDERS = [...Object.keys(PAGES), "manual"];

function header(current: string): string {
  const home = FOLDERS.includes(current) ? "../" : "./";
  const links = Object.entries(PAGES).map(
    ([folder, name]) => `<a href="${home}${folder}/"${folder === current ? ' aria-current="page"' : ""}>${name}</a>`,
  );
  return `
    <header class="site">
      <a class="brand" href="${home}"><img src="/shared/logo.svg" alt="" width="24" height="24"> fftgen</a>
      <nav aria-label="Pages">${links.join("")}</nav>
      <a class="manual-link" href="${home}manual/">Manual</a>
      <a class="button" href="${home}#install">Install</a>
    </header>`;
}

export function layout(): Plugin {
  const input = ["index.html", ...FOLDERS.map((folder) => `${folder}/index.html`)];
  return {
    name: "site-layout",
    config: () => ({ build: { rolldownOptions: { input } } }),
    transformIndexHtml: {
      // Before Vite gathers the page's assets.
      order: "pre",
      handler: (html, { path }) =>
        html.replace("<head>", `<head>${HEAD}`).replace("<body>", `<body>${header(path.split("/")[1])}`),
    },
  };
}
