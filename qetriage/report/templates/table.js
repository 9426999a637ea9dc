"use strict";
// Only one page of rows is ever in the document, so the browser lays out a hundred, not the whole job.
const MOST_PRINTED = 2000;
const [segments, table, filters, show, engine, search, status, filterName, laterRows] = [
  "segments", "table", "filters", "show", "engine", "search", "status", "filter-name", "later-rows",
].map((id) => document.getElementById(id));
const body = table.tBodies[0];
const pageRows = Number(table.dataset.pageRows);
const rows = [];
let matches = rows;
let first = 0;

const thousands = (number) => number.toLocaleString("en");

// Accents, Hebrew points, Arabic vowels and invisible marks go. Other scripts' marks are letters, and stay.
const UNTYPED = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200f]/g;
const folded = (text) => text.normalize("NFKD").toUpperCase().replace(UNTYPED, "")
  .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16)
  .replace(/[‘’]/g, "'").replace(/\s+/g, " ").normalize("NFC");

function addRows(elements) {
  for (const element of elements) {
    const { engine, order, risk, score } = element.dataset;
    rows.push({ element, rank: rows.length, engine, order: +order, risk: +risk, score: +score });
  }
}

function searchable(element) {
  const cells = [...element.querySelectorAll("th, .text, .why p, .why small")];
  // A phrase is found whether or not a tag stands inside it.
  const prose = cells.filter((cell) => cell.querySelector("code")).map((cell) => cell.cloneNode(true));
  for (const cell of prose) cell.querySelectorAll("code").forEach((code) => code.remove());
  return folded([...cells, ...prose].map((cell) => cell.textContent).join("|"));
}

function display(start, count) {
  const shown = matches.slice(start, start + count);
  body.replaceChildren(...shown.map((row) => row.element));
  status.textContent = shown.length
    ? `Showing ${thousands(start + 1)} to ${thousands(start + shown.length)} of ${thousands(matches.length)}.`
    : "No segment matches.";
  const chosen = [show.selectedOptions[0].text, engine.value, search.value && `containing “${search.value}”`];
  filterName.textContent = `${chosen.filter(Boolean).join(", ")}. ${status.textContent}`;
  table.dispatchEvent(new Event("displayed"));
}

function turnTo(start) {
  if (start < 0 || start >= Math.max(matches.length, 1)) return false;
  first = start;
  display(first, pageRows);
  // Really disabling the button that has the focus would lose a keyboard user's place.
  for (const button of segments.querySelectorAll("[data-turn]")) {
    const next = first + button.dataset.turn * pageRows;
    button.setAttribute("aria-disabled", next < 0 || next >= matches.length);
  }
  segments.classList.toggle("paged", matches.length > pageRows);
  return true;
}

function filter(start = 0) {
  const actions = show.value.split(" ");
  const wanted = folded(search.value.trim());
  const actionOf = ({ dataset }) => (dataset.dismissed === "true" ? "dismissed" : dataset.action);
  matches = rows.filter((row) =>
    (!show.value || actions.includes(actionOf(row.element))) &&
    (!engine.value || row.engine === engine.value) &&
    (!wanted || (row.text ??= searchable(row.element)).includes(wanted)));
  if (wanted) {
    const hasNumber = (row) => folded(row.element.cells[0].textContent) === wanted;
    matches = [...matches.filter(hasNumber), ...matches.filter((row) => !hasNumber(row))];
  }
  turnTo(start);
}

function sortBy(button) {
  const key = button.dataset.sort;
  const current = button.parentElement.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : key === "risk";
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  button.parentElement.setAttribute("aria-sort", descending ? "descending" : "ascending");
  // Skipped segments have no risk or score, and stay last either way.
  rows.sort((a, b) => isNaN(a[key]) - isNaN(b[key]) || (a[key] - b[key]) * (descending ? -1 : 1) || a.rank - b.rank);
  filter();
}

segments.addEventListener("click", ({ target }) => {
  if (target.dataset.sort) sortBy(target);
  if (target.dataset.turn && turnTo(first + target.dataset.turn * pageRows) && !filters.contains(target)) {
    segments.scrollIntoView();
  }
});
filters.addEventListener("input", () => filter());
addEventListener("beforeprint", () => display(0, MOST_PRINTED));
addEventListener("afterprint", () => turnTo(first));
addEventListener("pageshow", () => filter());
addRows([...body.rows, ...(laterRows?.content.children ?? [])]);
filters.hidden = false;
