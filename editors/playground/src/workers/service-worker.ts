// Caches one build of the site, so that it works offline. A newer build takes over once no tab uses this one.

export {};
declare const self: ServiceWorkerGlobalScope;
/** The build script defines these. */
declare const SITE_FILE_NAMES: string[];
declare const SITE_HASH: string;

// Several sites may share an origin, and with it the caches.
const CACHE_PREFIX = `loopdsl ${self.registration.scope} `;
const CACHE_NAME = CACHE_PREFIX + SITE_HASH;

async function cacheSite(): Promise<void> {
  const cache = await caches.open(CACHE_NAME);
  // Every other file has its hash in its name, so the browser's own cache cannot hold a stale copy.
  await cache.addAll([new Request("./", { cache: "reload" }), ...SITE_FILE_NAMES]);
}

async function deleteOlderCaches(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME) await caches.delete(name);
  }
  await self.clients.claim();
}

async function findResponse(request: Request): Promise<Response> {
  const url = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const response = await caches.match(url, { cacheName: CACHE_NAME, ignoreSearch: true, ignoreVary: true });
  return response ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(cacheSite()));
self.addEventListener("activate", (event) => event.waitUntil(deleteOlderCaches()));
self.addEventListener("fetch", (event) => event.respondWith(findResponse(event.request)));
