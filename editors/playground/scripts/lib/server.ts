// Serves dist/ on the loopback interface.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** The site is served below the root, as GitHub Pages does. */
const BASE_PATH = "/loopdsl/";

export interface SiteServer {
  url: string;
  close(): void;
}

/** Listens on `port`, or on a free one for 0. */
export async function startServer(port = 0): Promise<SiteServer> {
  const serveFile = sirv("dist", { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(BASE_PATH)) return void response.writeHead(404).end();
    request.url = request.url.slice(BASE_PATH.length - 1);
    serveFile(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${BASE_PATH}`,
    close: () => server.close().closeAllConnections(),
  };
}
