// Load a sense's lines: the first with their translations when it is chosen, and more on request.

import { all, askForPart, on, one, report } from "./page.js";

const shownLines = () => one(".concordance:not([hidden]) .lines");

// A row that is there already keeps its tick and its focus, and gains its translation.
export function addRow(row, lines = shownLines()) {
  const there = one(`[data-line="${row.dataset.line}"]`, lines);
  if (!there) return one(".rows", lines).appendChild(row);
  if (one(".aligned > *", row)) one(".aligned", there).replaceWith(one(".aligned", row));
  return there;
}

async function load(lines) {
  const count = one("[data-count]", lines);
  count.textContent = "Loading…";
  try {
    const offset = lines.dataset.loaded ?? 0;
    const page = (await askForPart(`${lines.dataset.source}&offset=${offset}`)).firstElementChild;
    const { shown, total } = page.dataset;
    for (const row of all(".line", page)) addRow(row, lines);
    lines.dataset.loaded = shown;
    count.textContent = total === "0" ? "This sense has no lines." : `${shown} of ${total}`;
    one("[data-more]", lines).hidden = Number(shown) >= Number(total);
  } catch (error) {
    count.textContent = "";
    report(error, count);
  }
}

// Each request starts where the one before it ended.
const pending = new WeakMap();
const loadInTurn = (lines) =>
  pending.set(lines, Promise.resolve(pending.get(lines)).then(() => load(lines)));

on("click", "[data-more]", (button) => loadInTurn(button.closest(".lines")));

document.addEventListener("sense-chosen", () => {
  const lines = shownLines();
  if (lines && !pending.has(lines)) loadInTurn(lines);
});
