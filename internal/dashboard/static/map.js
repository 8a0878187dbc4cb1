// Shows the details of the task map's chosen square, and lets the arrow keys choose another.
let chosen;

function describe() {
  const line = document.getElementById("square");
  if (chosen?.isConnected && line.textContent !== chosen.title) line.textContent = chosen.title;
}

function choose({ target }) {
  if (!target.matches?.(".map i")) return;
  chosen = target;
  describe();
}

addEventListener("focusin", choose);
addEventListener("click", choose);
addEventListener("refreshed", describe);
addEventListener("keydown", (event) => {
  if (!event.target.matches?.(".map i")) return;
  const squares = [...event.target.parentNode.children];
  const columns = squares.filter((square) => square.offsetTop === squares[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  event.preventDefault();
  squares[squares.indexOf(event.target) + step]?.focus();
});
