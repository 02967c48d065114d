// Decide on the table's rows. The next row is in hand at once, and the saves follow in turn.

import { all, ask, askForPart, inTurn, keepNumbers, on, one, parse, report, tell } from "./page.js";
import { choose, currentId, step } from "./senses.js";

// A row whose save was refused shows what others did, which keys typed before that have not seen.
const refusals = new Map();

const rowOf = (id) => one(`.term-row[data-sense="${id}"]`);

// On from the last row, Enter turns the page.
export function advance() {
  if (rowOf(currentId()) !== all(".term-row").at(-1)) step(1);
  else one('.pager [data-key="]"]')?.focus();
}

export async function refreshRow(id, { keepsNumbers } = {}) {
  if (!rowOf(id)) return; // The filters have changed meanwhile.
  const { rowSource } = one(".terms").dataset;
  const response = await ask(`${rowSource}&sense=${id}&row=${rowOf(id).dataset.place}`);
  const [fresh, old] = [one("tbody", parse(await response.text())), rowOf(id)];
  if (!old) return;
  if (keepsNumbers) keepNumbers(old, fresh);
  one(".row-lines", fresh).replaceWith(one(".row-lines", old));
  const hadFocus = old.contains(document.activeElement);
  old.replaceWith(fresh);
  choose(currentId());
  if (hadFocus) fresh.focus({ preventScroll: true });
}

function fields(row, button) {
  const seen = JSON.parse(row.dataset.seen);
  const { into, translation } = button.closest("[data-translation]")?.dataset ?? {};
  const isAlone = "alone" in button.dataset;
  if (isAlone) seen.translations = [[into, translation]];
  const named = translation && !isAlone ? { into, translation } : {};
  return new URLSearchParams({ sense: JSON.stringify(seen), ...named });
}

on("click", "[data-decides]", (button) => {
  const row = button.closest(".term-row");
  const id = row.dataset.sense;
  const [address, refused] = [one(".terms").dataset[button.dataset.decides], refusals.get(id)];
  row.focus({ preventScroll: true });
  if ("advances" in button.dataset) advance();
  inTurn(async () => {
    if (refusals.get(id) !== refused) return;
    try {
      const body = fields(rowOf(id) ?? row, button);
      const response = await ask(address, { method: "POST", body });
      tell((await response.json()).notice);
      await refreshRow(id, { keepsNumbers: true });
    } catch (error) {
      await refreshRow(id).catch(() => {}); // The first refusal says more.
      refusals.set(id, error);
      one("#notice").replaceChildren(error.notice?.cloneNode(true) ?? "");
      report(error, one(".row-problem", rowOf(id) ?? row));
    }
  });
});

on("click", "[data-unfolds]", async (button) => {
  const row = button.closest(".term-row");
  const [lines, { word, sense }] = [one(".row-lines", row), row.dataset];
  if (lines.hasChildNodes()) return lines.replaceChildren();
  lines.textContent = "Loading…";
  try {
    const query = new URLSearchParams({ word, sense });
    const part = await askForPart(`${one(".terms").dataset.linesSource}&${query}`);
    for (const box of all("input", part)) box.remove();
    if (!lines.hasChildNodes()) return;
    lines.replaceChildren(one(".line", part) ? part : "The text has no lines of this sense.");
    if (sense === currentId()) rowOf(sense).scrollIntoView({ block: "nearest" });
  } catch (error) {
    report(error, lines);
  }
});

// The rows are taken as they are shown at this moment, each by its id and version.
on("opening", "#approve-rest", (dialog) => {
  const senses = all(".term-row[data-waits]").map((row) =>
    Object.assign(document.createElement("input"), {
      type: "hidden",
      name: "sense",
      value: row.dataset.seen,
    }),
  );
  one("[data-senses]", dialog).replaceChildren(...senses);
  one("[data-count]", dialog).textContent = senses.length;
});

// So that Back returns to this row.
on("click", ".term-row a", (link) => {
  history.replaceState(null, "", `#${link.closest(".term-row").id}`);
});
