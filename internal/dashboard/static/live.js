// Fetches this page again and again, and changes only the nodes that differ, so
// that focus and scrolling stay where they are.
const interval = 2000;
const patience = 10000;
const button = document.getElementById("live");
const outage = document.getElementById("outage");
const main = document.getElementById("main");
let paused = false;
// The whole page is held from when text is selected until the next update, so that it never mixes old and new figures.
// A change in the standing of anything ends the hold, since a withdrawn total must not stay in view.
let held = false;

const selecting = () => String(getSelection()) !== "";
const standing = (root) => [...root.querySelectorAll("h1, .badge, .notice strong, [data-standing]")].map((node) => node.textContent).join("\n");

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
  let response, page;
  try {
    response = await fetch(location.href, { signal: AbortSignal.timeout(patience) });
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return "The dashboard does not answer.";
  }
  const fresh = page.getElementById("main");
  if (!fresh) return `The dashboard does not answer (HTTP ${response.status}).`;
  if (response.status === 503 && main.dataset.page !== "trouble") {
    return `${fresh.querySelector("h1").textContent} (${fresh.querySelector("#cause").textContent}).`;
  }
  if (paused || (selecting() && standing(main) === standing(fresh))) return "";
  // A run's name leads to its number, which stays with the run.
  if (response.redirected) history.replaceState(null, "", response.url);
  patch(main, fresh);
  patch(document.querySelector("nav"), page.querySelector("nav"));
  document.title = page.title;
  dispatchEvent(new Event("refreshed"));
  return "";
}

function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showState() {
  const offline = outage.textContent || "unavailable" in main.dataset;
  const state = paused ? "Paused" : offline ? "Offline" : held ? "Held" : "Live";
  say(button, state);
  button.className = state.toLowerCase();
  say(document.getElementById("held"), state === "Held" ? "The figures are held while text is selected." : "");
}

async function tick() {
  try {
    if (paused || document.hidden) return;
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
