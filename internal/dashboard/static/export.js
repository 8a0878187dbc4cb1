// Asks whether an export can be made before downloading it, so that the page can say why not.
const failure = document.getElementById("export-failure");

async function obstacle(address) {
  try {
    const { ok, status } = await fetch(address, { method: "HEAD", signal: AbortSignal.timeout(10000) });
    if (ok) return "";
    return status === 404 ? "the run no longer exists" : `the run cannot be read from the database (HTTP ${status})`;
  } catch {
    return "the dashboard does not answer";
  }
}

addEventListener("click", async (event) => {
  if (event.target.id !== "export") return;
  event.preventDefault();
  const { href } = event.target;
  failure.textContent = "";
  const reason = await obstacle(href);
  if (reason) {
    failure.textContent = `The export failed: ${reason}. No file was saved.`;
  } else {
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
});
