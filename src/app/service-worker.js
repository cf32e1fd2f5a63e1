// Keeps the app for use offline. The build puts three constants before this text: VERSION, the
// paths of its FILES, and the ENTRY script that its index.html names.

const { scope } = self.registration;
const PAGE = 'index.html';
const openCache = () => caches.open(`vaultwright ${scope}`);

/** A name in `assets` holds a hash of the content, so versions share the files that did not change. */
function keyOf(path) {
  return new URL(path.startsWith('assets/') ? path : `${path}?${VERSION}`, scope).href;
}

async function download(path) {
  const cache = path.startsWith('assets/') ? 'default' : 'reload';
  const response = await fetch(new URL(path === PAGE ? './' : path, scope), { cache });
  // In the middle of a deployment, a host may give another version's page, even for a missing file.
  const isRight =
    path === PAGE
      ? (await response.clone().text()).includes(ENTRY)
      : !response.headers.get('content-type')?.includes('text/html');
  if (!response.ok || !isRight) throw new Error(`The host does not have this version's ${path}.`);
  // A page cannot be answered with a response that has followed a redirect.
  return response.redirected ? new Response(response.body, response) : response;
}

/** All or nothing. What a broken connection leaves behind serves the next attempt. */
async function install() {
  const cache = await openCache();
  const added = [];
  try {
    // One at a time, so that what the user waits for is not held up.
    for (const path of FILES) {
      if (await cache.match(keyOf(path), { ignoreVary: true })) continue;
      await cache.put(keyOf(path), await download(path));
      added.push(keyOf(path));
    }
  } catch (error) {
    // Projects need the room more.
    if (error.name === 'QuotaExceededError') for (const key of added) await cache.delete(key);
    throw error;
  }
  await self.skipWaiting();
}

/** Any other tab may be of an older version, and may yet ask for that version's files. */
async function dropOlderFiles(asking) {
  const cache = await openCache();
  const stored = await cache.keys();
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  const isAlone = tabs.every(({ id, url }) => id === asking.id || !url.startsWith(scope));
  if (!isAlone || self.registration.installing || self.registration.waiting) return;
  const own = new Set(FILES.map(keyOf));
  for (const request of stored) if (!own.has(request.url)) await cache.delete(request);
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

// A tab says which version it runs, and hears whether that is the latest.
self.addEventListener('message', (event) => {
  const isLatest = event.data === new URL(ENTRY, scope).href;
  event.source.postMessage({ isLatest });
  if (isLatest) event.waitUntil(dropOlderFiles(event.source));
});

self.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, '') || PAGE;
  if (!path.startsWith('assets/') && !FILES.includes(path)) return;
  const stored = openCache().then((cache) => cache.match(keyOf(path), { ignoreVary: true }));
  event.respondWith(stored.catch(() => {}).then((response) => response ?? fetch(request)));
});
