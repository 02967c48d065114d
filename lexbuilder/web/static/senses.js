// Which of an entry's senses is in hand. Keys act on it, and its lines are the ones shown.

import { all, on, one } from "./page.js";

let current;

export const currentId = () => current;

export function choose(id) {
  current = id;
  for (const part of all(".sense, [data-dots]")) {
    part.ariaCurrent = (part.dataset.sense ?? part.dataset.dots) === id ? "true" : null;
  }
  for (const lines of all(".concordance")) lines.hidden = lines.dataset.sense !== id;
  document.dispatchEvent(new CustomEvent("sense-chosen"));
}

// Whether there is a sense to step to.
export function step(by) {
  const cards = all(".sense");
  if (!cards.length) return false;
  cards.at((cards.indexOf(one(".sense[aria-current]")) + by) % cards.length).focus();
  return true;
}

on("focusin", ".sense", (card) => choose(card.id));

document.addEventListener("page-shown", ({ detail: { focus, advances, stays } }) => {
  const cards = all(".sense");
  const place = cards.findIndex((card) => card.id === (focus ?? current));
  const waiting = [...cards.slice(place + 1), ...cards].find(
    (card) => card.dataset.status === "proposed",
  );
  const card = (advances && waiting) || cards[place] || waiting || cards[0];
  if (!card) return;
  choose(card.id);
  card.focus({ preventScroll: !(stays && advances) });
});
