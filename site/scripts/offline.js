// Keeping the site for use offline, and noticing a new release.

import { $, complain, say } from "./dom.js";
import { bytesOf, kept, part, ROOT } from "./downloads.js";
import { parts } from "./release.js";

async function absent() {
  const names = Object.keys(parts);
  const held = await Promise.all(names.map(kept));
  return names.filter((_, i) => !held[i]);
}

async function tell() {
  if (!(await navigator.serviceWorker.getRegistration(ROOT))?.active) return;
  const names = await absent();
  $("kept").textContent = say(names.length ? "site.kept" : "site.all_kept");
  $("keep-all").textContent = say("site.keep_all", { size: Math.ceil(bytesOf(names) / 1e6) });
  $("keep-all").hidden = !names.length;
}

async function keepAll() {
  navigator.storage?.persist?.();
  $("keep-all").textContent = `${say("site.loading")}…`;
  await Promise.all((await absent()).map(part)).catch((error) => complain(error.message));
  tell();
}

/** Once the first parts have come, so that none is fetched twice. */
export async function keepForOffline() {
  if (!navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = ({ data: release }) => {
    $("renewed").hidden = import.meta.url.includes(release);
    tell();
  };
  // A private window may refuse. The page then needs the network, and does not say otherwise.
  const registered = await navigator.serviceWorker.register(new URL("sw.js", ROOT)).catch(() => {});
  if (!registered) return;
  $("keep-all").onclick = keepAll;
  addEventListener("appinstalled", keepAll);
  new MutationObserver(tell).observe(document.documentElement, { attributeFilter: ["lang"] });
  tell();
}

$("reload").onclick = () => location.reload();
