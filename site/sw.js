// Keeps the site for use offline. Every file but the page has its contents' digest in its name,
// so two releases never mix, and what they share is not fetched again. The build adds RELEASE.

const CACHE = `boite-noire ${self.registration.scope}`;
const PAGE = self.registration.scope;
/** Milliseconds that the host has to send the page, before the kept one is shown. */
const PATIENCE = 3000;

const urlOf = (path) => new URL(path, PAGE).href;

async function install() {
  const cache = await caches.open(CACHE);
  const held = (await cache.keys()).map(({ url }) => url);
  const wanted = Object.entries(RELEASE.parts).filter(
    ([name]) =>
      RELEASE.core.includes(name) || held.some((url) => url.startsWith(urlOf(`parts/${name}-`))),
  );
  const urls = [...RELEASE.shell, ...wanted.map(([, path]) => path)].map(urlOf);
  await cache.addAll(urls.filter((url) => !held.includes(url)));
  // The page comes last, so that the one that is kept always has its files.
  const page = await fetch(PAGE, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.static)) throw new Error("Another release");
  await cache.put(PAGE, page);
  await self.skipWaiting();
}

async function activate() {
  const cache = await caches.open(CACHE);
  const ours = [PAGE, ...RELEASE.shell, ...Object.values(RELEASE.parts)].map(urlOf);
  for (const { url } of await cache.keys()) if (!ours.includes(url)) await cache.delete(url);
  await self.clients.claim();
  for (const client of await self.clients.matchAll()) client.postMessage(RELEASE.static);
}

const kept = (url) => caches.match(url, { cacheName: CACHE });

/** The host's, so that a new release is seen at once. A host's request to log in is passed on. */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise((wake) => setTimeout(wake, PATIENCE));
  const answer = await Promise.race([fresh, late]).catch(() => null);
  return answer?.status < 404 ? answer : ((await kept(PAGE)) ?? fresh);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const place = request.url.split(/[?#]/)[0];
  if (place === PAGE || place === urlOf("index.html")) event.respondWith(page(request));
  else if (RELEASE.shell.map(urlOf).includes(place)) {
    event.respondWith(kept(place).then((response) => response ?? fetch(request)));
  }
});
