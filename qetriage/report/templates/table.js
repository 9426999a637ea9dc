"use strict";
// Only one page of rows is ever in the document, so the browser lays out a hundred, not the whole job.
const MOST_PRINTED = 2000;
const [table, filters, show, engine, search, status, previous, next, laterRows] = [
  "table", "filters", "show", "engine", "search", "status", "previous", "next", "later-rows",
].map((id) => document.getElementById(id));
const body = table.tBodies[0];
const pageRows = Number(table.dataset.pageRows);
const rows = [...body.rows, ...laterRows.content.children].map((element, rank) => {
  const { verdict, engine, order, risk, score, words } = element.dataset;
  return { element, rank, verdict, engine, order: +order, risk: +risk, score: +score, words: +words };
});
let matches = rows;
let first = 0;

const folded = (text) => text.normalize("NFC").toLowerCase();
const thousands = (number) => number.toLocaleString("en");

function contains(row, wanted) {
  row.text ??= folded([...row.element.querySelectorAll("th, .text, .why")].map((cell) => cell.textContent).join("\n"));
  return row.text.includes(wanted);
}

function display(start, count) {
  const shown = matches.slice(start, start + count);
  body.replaceChildren(...shown.map((row) => row.element));
  status.textContent = shown.length
    ? `Showing ${thousands(start + 1)} to ${thousands(start + shown.length)} of ${thousands(matches.length)}.`
    : "No segment matches.";
}

function turnTo(start) {
  if (start < 0 || start >= Math.max(matches.length, 1)) return;
  first = start;
  display(first, pageRows);
  // Really disabling the button that has the focus would lose a keyboard user's place.
  previous.setAttribute("aria-disabled", first === 0);
  next.setAttribute("aria-disabled", first + pageRows >= matches.length);
}

function filter() {
  const verdicts = show.value.split(" ");
  const wanted = folded(search.value.trim());
  matches = rows.filter((row) =>
    (!show.value || verdicts.includes(row.verdict)) &&
    (!engine.value || row.engine === engine.value) &&
    (!wanted || contains(row, wanted)));
  turnTo(0);
}

function sortBy(button) {
  const key = button.dataset.sort;
  const current = button.parentElement.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : key === "risk" || key === "words";
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", descending ? "descending" : "ascending");
  // Skipped segments have no risk or score, and stay last either way.
  rows.sort((a, b) => isNaN(a[key]) - isNaN(b[key]) || (a[key] - b[key]) * (descending ? -1 : 1) || a.rank - b.rank);
  filter();
}

for (const button of table.querySelectorAll("[data-sort]")) button.addEventListener("click", () => sortBy(button));
filters.addEventListener("input", filter);
previous.addEventListener("click", () => turnTo(first - pageRows));
next.addEventListener("click", () => turnTo(first + pageRows));
addEventListener("beforeprint", () => display(0, MOST_PRINTED));
addEventListener("afterprint", () => turnTo(first));
addEventListener("pageshow", filter);
filters.hidden = false;
