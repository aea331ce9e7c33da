// Has Vite's servers answer a mistyped address as a web host would.
import type { Plugin, PreviewServer, ViteDevServer } from "vite";

const notFound = `<!doctype html><meta name="viewport" content="width=device-width" /><title>Not found</title>
<p>There is no such page. <a href="/">All games</a></p>`;

const parse = (url = "/"): { path: string; query: string } => {
  const [path = "/", query] = url.split("?");
  return { path, query: query ? `?${query}` : "" };
};

/** `folders` are those that hold a page. */
export function addresses(folders: readonly string[]): Plugin {
  const pages = ["/index.html", ...folders.map((folder) => `/${folder}/index.html`)];

  function configure({ middlewares }: ViteDevServer | PreviewServer): () => void {
    // A page's links are relative, so its address must end in a slash.
    middlewares.use((request, response, next) => {
      const { path, query } = parse(request.url);
      if (folders.includes(path.slice(1))) response.writeHead(302, { location: `${path}/${query}` }).end();
      else next();
    });
    // This one runs after Vite has served the files, and before it serves the pages.
    return () =>
      middlewares.use((request, response, next) => {
        if (pages.includes(parse(request.url).path)) next();
        else response.writeHead(404, { "content-type": "text/html" }).end(notFound);
      });
  }

  return { name: "addresses", configureServer: configure, configurePreviewServer: configure };
}
