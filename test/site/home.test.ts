import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { atBothSizes, settled, sharedPage, textOf } from "./support/pages.ts";

const read = (...path: string[]) => readFileSync(join(inject("site").folder, ...path), "utf8");

test("the pages with constant descriptors ship no compiler", () => {
  const chunks = JSON.parse(read(".vite/manifest.json"));
  function loadsCompiler(page: string): boolean {
    const reached = new Set([`${page}/index.html`]);
    for (const name of reached) {
      const { imports = [], dynamicImports = [] } = chunks[name];
      for (const imported of [...imports, ...dynamicImports]) reached.add(imported);
    }
    return [...reached].some((name) => read(chunks[name].file).includes("Did you mean"));
  }
  expect(["fluid", "spectrogram", "filter", "ocean"].filter(loadsCompiler)).toEqual(["filter"]);
});

describe("the front page and the manual", () => {
  const site = sharedPage("./", "cpu");
  const brokenPictures = () =>
    site.page.$$eval("img", async (images) => {
      await Promise.allSettled(images.map((image) => image.decode()));
      return images.filter(({ naturalWidth }) => naturalWidth === 0).map(({ src }) => src);
    });

  test("the front page says how to install, and its links lead to pages", async () => {
    const { page } = site;
    await atBothSizes(page);
    expect(await textOf(page, "install")).toContain("npm install");
    expect(await brokenPictures()).toEqual([]);
    for (const path of await page.$$eval("a", (links) => links.map(({ pathname }) => pathname)))
      expect(read(path, "index.html")).toContain("<main>");
  });

  test("the manual follows a link to another page's heading, and shows its pictures", async () => {
    const { page } = site;
    await page.goto(new URL("manual/?page=docs/pipelines.md", page.url()).href);
    await settled(page);
    await atBothSizes(page);
    await Promise.all([page.waitForNavigation(), page.click('article a[href="?page=docs/api.md#a-pipelines-plan"]')]);
    await settled(page);
    const top = await page.$eval("#a-pipelines-plan", (heading) => heading.getBoundingClientRect().top);
    expect(Math.abs(top)).toBeLessThan(400);

    await Promise.all([page.waitForNavigation(), page.click('#contents a[href="?page=docs/performance.md"]')]);
    await page.waitForSelector("article img");
    expect(await brokenPictures()).toEqual([]);
  });
});
