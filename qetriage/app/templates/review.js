
const undoable = [];
let current;
let decisions = Promise.resolve();

const isDismissed = (row) => row.dataset.dismissed === "true";

function drawButtons() {
  for (const row of body.querySelectorAll("[data-dismissed]")) {
    const cell = row.querySelector(".why");
    const button = cell.querySelector("button") ?? cell.insertBefore(document.createElement("button"), cell.firstChild);
    button.textContent = isDismissed(row) ? "Undo" : "Dismiss";
  }
}

function select(row) {
  const at = matches.findIndex((each) => each.element === row);
  if (at < 0) return;
  if (!row.isConnected) turnTo(at - (at % pageRows));
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

function step(distance) {
  const at = current?.isConnected ? matches.findIndex((each) => each.element === current) + distance : first;
  select(matches[at]?.element);
}

// In the order of the keys, and shown only once it is on disk.
function decide(row, dismissed) {
  if (!row?.dataset.dismissed) return;
  if (dismissed) undoable.push(row);
  decisions = decisions.then(async () => {
    const answer = await post(`${document.body.dataset.dismiss}&position=${row.dataset.order}&dismissed=${dismissed}`);
    if (!answer) return;
    const states = await answer.json();
    for (const { element, order } of rows) if (order in states) element.dataset.dismissed = states[order];
    drawButtons();
    refresh();
  });
}

function undo() {
  const row = current && isDismissed(current) ? current : undoable.at(-1);
  if (undoable.includes(row)) undoable.splice(undoable.lastIndexOf(row), 1);
  select(row);
  decide(row, false);
}

function dismissAndGoOn() {
  if (current?.isConnected) decide(current, true);
  step(1);
}

document.addEventListener("keydown", (event) => {
  if (event.target === search && ["Enter", "Escape"].includes(event.key)) return select(matches[first]?.element);
  const arrows = body.contains(event.target) ? { arrowdown: () => step(1), arrowup: () => step(-1) } : {};
  const keys = { j: () => step(1), k: () => step(-1), d: dismissAndGoOn, u: undo, "/": () => search.select(), ...arrows };
  const action = isShortcut(event) && keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key held down must not dismiss a run of flags unread.
  if (!(event.repeat && action === dismissAndGoOn)) action();
});

body.addEventListener("click", ({ target }) => {
  const row = target.closest("tr");
  if (target.matches("button")) decide(row, !isDismissed(row));
  if (getSelection().isCollapsed) select(row);
});

// A flag that was restored has its reasons again only in the new result.
document.addEventListener("redrawn", () => {
  const restored = rows.find(({ element: { dataset } }) => dataset.action === "dismissed" && dataset.dismissed === "false");
  if (!restored || document.querySelector("[data-busy]")) return;
  location.hash = restored.order;
  location.reload();
});

async function loadLaterRows() {
  if (document.body.dataset.rows) {
    segments.setAttribute("aria-busy", true);
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const answer = await fetch(document.body.dataset.rows).catch(() => null);
    if (!answer?.ok) return tell("Only the worst segments could be loaded. Load the page again.");
    const later = Object.assign(document.createElement("template"), { innerHTML: await answer.text() });
    const known = new Set(rows.map((row) => row.order));
    addRows([...later.content.children].filter((element) => !known.has(+element.dataset.order)));
    segments.removeAttribute("aria-busy");
  }
  const hadFocus = body.contains(document.activeElement);
  filter(first);
  const wanted = rows.find((row) => `#${row.order}` === location.hash)?.element;
  if (wanted || hadFocus) select(wanted ?? current);
}

table.addEventListener("displayed", drawButtons);
drawn.set(show.id, "");
loadLaterRows();
