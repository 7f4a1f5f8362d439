// Serves the built site until it is interrupted: `npm run serve -- [PORT]`.

import { startServer } from "./lib/server";

const DEFAULT_PORT = 8000;

const server = await startServer(Number(process.argv[2] ?? DEFAULT_PORT));
console.log(server.url);
