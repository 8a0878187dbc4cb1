// Fetches this page again and again, and changes only the nodes that differ, so
// that focus and scrolling stay where they are.
const interval = 2000;
const patience = 10000;
const button = document.getElementById("live");
const outage = document.getElementById("outage");
const main = document.getElementById("main");
let paused = false;
// The whole page is held from when text is selected until the next update, so that it never mixes old and new figures.
let held = false;

const selecting = () => String(getSelection()) !== "";

function patch(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.isEqualNode(fresh) || node.hasAttribute("data-scripted")) return;
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patchChildren(node, fresh);
}

// Children are paired by id, and those without one by their order.
function patchChildren(parent, fresh) {
  const key = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const unused = Map.groupBy(parent.childNodes, key);
  const wanted = [...fresh.childNodes].map((child) => [unused.get(key(child))?.shift(), child]);
  for (const node of [...unused.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const [node, child] of wanted) {
    if (node) patch(node, child);
    // Moving a node would drop its focus, so the others move around it.
    if (node && (node === next || node.contains(document.activeElement))) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node ?? child, next);
    }
  }
}

// Returns why the page is out of date, or "".
async function refresh() {
  const { instead } = main.dataset;
  let response, page;
  try {
    response = await fetch(instead ?? location.href, { signal: AbortSignal.timeout(patience) });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return "The dashboard does not answer.";
  }
  const fresh = page.getElementById("main");
  if (!fresh) return `The dashboard does not answer (HTTP ${response.status}).`;
  if (response.status === 503 && main.dataset.page !== "trouble") {
    return `${fresh.querySelector("h1").textContent} (${fresh.querySelector("#cause").textContent}).`;
  }
  if (paused || selecting()) return "";
  if (!instead) {
    patch(main, fresh);
    patch(document.querySelector("nav"), page.querySelector("nav"));
    document.title = page.title;
    dispatchEvent(new Event("refreshed"));
  } else if (response.ok) {
    location.replace(instead);
  }
  return "";
}

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showState() {
  const state = paused ? "Paused" : held ? "Held" : outage.textContent ? "Offline" : "Live";
  say(button, state);
  button.className = state.toLowerCase();
  say(document.getElementById("held"), state === "Held" ? "Updates are paused while text is selected." : "");
}

async function tick() {
  try {
    if (paused || document.hidden || selecting()) return;
    const reason = await refresh();
    say(outage, reason && `${reason} This page shows what was last seen, and keeps trying.`);
    held = selecting();
    showState();
  } finally {
    setTimeout(tick, interval);
  }
}

document.addEventListener("selectionchange", () => {
  held ||= selecting();
  showState();
});
button.addEventListener("click", () => {
  paused = !paused && !held;
  if (!paused) getSelection().removeAllRanges();
  showState();
});
button.hidden = false;
showState();
setTimeout(tick, interval);
