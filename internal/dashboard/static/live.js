// Fetches this page again and again, and changes only the nodes that differ, so
// that focus, selection and scrolling stay where they are.
const interval = 2000;
const patience = 10000;
const button = document.getElementById("live");
const outage = document.getElementById("outage");
let paused = false;

// A selected block is held whole, so that a number never mixes old and new digits.
const blocks = "p, li, td, th, dt, dd, h1, h2";

function isSelected(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(node);
}

function patch(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data && !isSelected(node)) node.data = fresh.data;
    return;
  }
  if (node.isEqualNode(fresh) || (node.matches(blocks) && isSelected(node))) return;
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
  for (const node of [...unused.values()].flat()) {
    if (!isSelected(node)) node.remove();
  }
  let next = parent.firstChild;
  for (const [node, child] of wanted) {
    if (node) patch(node, child);
    // Moving a node would drop its focus and selection, so the others move around it.
    if (node && (node === next || node.contains(document.activeElement) || isSelected(node))) {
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
  const main = document.getElementById("main");
  const fresh = page.getElementById("main");
  if (!fresh) return `The dashboard does not answer (HTTP ${response.status}).`;
  if (response.status === 503 && main.dataset.page !== "trouble") {
    return `${fresh.querySelector("h1").textContent} (${fresh.querySelector("#cause").textContent}).`;
  }
  if (!paused) {
    patch(main, fresh);
    patch(document.querySelector("nav"), page.querySelector("nav"));
    document.title = page.title;
  }
  return "";
}

function showState() {
  const state = paused ? "Paused" : outage.textContent ? "Offline" : "Live";
  if (button.className === state.toLowerCase()) return;
  button.textContent = state;
  button.className = state.toLowerCase();
}

async function tick() {
  try {
    if (paused || document.hidden) return;
    const reason = await refresh();
    const message = reason && `${reason} This page shows what was last seen, and keeps trying.`;
    if (outage.textContent !== message) outage.textContent = message;
    showState();
  } finally {
    setTimeout(tick, interval);
  }
}

button.addEventListener("click", () => {
  paused = !paused;
  showState();
});
button.hidden = false;
showState();
setTimeout(tick, interval);
