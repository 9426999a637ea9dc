
const pairs = [...document.querySelectorAll(".pair")];
const choices = [...byId("choices").children];
let place;
let saving = false;

// There is no way past a segment that is not rated: leaving out the hard ones would bias the estimates.
const firstUnrated = () => (pairs.findIndex((pair) => !pair.dataset.rating) + pairs.length + 1) % (pairs.length + 1);

function goTo(at) {
  place = Math.max(at, 0);
  const finished = place === pairs.length;
  const rated = pairs.filter((pair) => pair.dataset.rating).length;
  const rating = pairs[place]?.dataset.rating ?? "";
  pairs.forEach((pair, index) => { pair.hidden = index !== place; });
  for (const choice of choices) choice.setAttribute("aria-pressed", choice.dataset.rating === rating);
  byId("exact").rating.value = rating;
  byId("choices").hidden = byId("exact").hidden = finished;
  byId("finished").hidden = !finished;
  byId("to-summary").classList.toggle("primary", finished);
  byId("back").setAttribute("aria-disabled", place === 0);
  byId("place").textContent = finished ? "Audit" : "How good is this translation?";
  byId("rated").value = rated;
  byId("count").textContent = `${rated} of ${pairs.length} rated`;
}

async function rate(rating) {
  const pair = pairs[place];
  if (saving || !pair) return;
  saving = true;
  if (await post(`${byId("rating").dataset.rate}&item=${pair.dataset.item}&rating=${rating}`)) {
    pair.dataset.rating = rating;
    goTo(firstUnrated());
  }
  saving = false;
}

for (const choice of choices) choice.addEventListener("click", () => rate(choice.dataset.rating));
byId("back").addEventListener("click", () => goTo(place - 1));
byId("exact").addEventListener("submit", (event) => {
  event.preventDefault();
  rate(event.target.rating.value);
});
document.addEventListener("keydown", (event) => {
  if (!isShortcut(event) || event.repeat) return;
  if (event.key === "Backspace") goTo(place - 1);
  choices[event.key - 1]?.click();
});
goTo(firstUnrated());
