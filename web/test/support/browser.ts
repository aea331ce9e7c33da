// Serving files, and opening pages in Chromium.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";

import { type Browser, chromium, type Page } from "playwright-core";

/** A plain file server, which knows nothing of WebAssembly. The first of `roots` that a path starts with has it. */
export async function startServer(roots: Record<string, string>): Promise<{ url: string; close: () => void }> {
  const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer((request, response) => {
    const asked = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
    const [start = "", root = ""] = Object.entries(roots).find(([start]) => asked.startsWith(start)) ?? [];
    const path = join(root, asked.slice(start.length));
    if (existsSync(path) && extname(path))
      response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream").end(readFileSync(path));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => void server.close() };
}

export const onPath = (program: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

let browser: Browser | undefined;

export async function closeBrowser(): Promise<void> {
  await browser?.close();
  browser = undefined;
}

/** It fails with the first error that the page does not catch. */
export async function withPage<T>(url: string, use: (page: Page) => Promise<T>): Promise<T> {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  const args = ["--disable-gpu", "--disable-quic", "--enable-unsafe-swiftshader"];
  browser ??= await chromium.launch({ executablePath, args, timeout: 0 });
  const page = await browser.newPage();
  const failed = new Promise<never>((_resolve, reject) => page.on("pageerror", reject));
  try {
    return await Promise.race([failed, page.goto(url, { timeout: 0 }).then(() => use(page))]);
  } finally {
    await page.close();
  }
}

export const resultAt = (url: string): Promise<unknown> => withPage(url, (page) => page.evaluate("globalThis.result"));
