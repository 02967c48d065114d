// Which sense is in hand: a card of an entry, or a row of the table. Keys act on it.

import { all, on, one } from "./page.js";

let current;

export const currentId = () => current;

export function choose(id) {
  current = id;
  for (const part of all("[data-card], [data-dots]")) {
    part.ariaCurrent = (part.dataset.sense ?? part.dataset.dots) === id ? "true" : null;
  }
  for (const lines of all(".concordance")) lines.hidden = lines.dataset.sense !== id;
  document.dispatchEvent(new CustomEvent("sense-chosen"));
}

// Whether there is a sense to step to. Cards go round, and rows stop at the ends.
export function step(by) {
  const cards = all("[data-card]");
  if (!cards.length) return false;
  const place = cards.indexOf(one("[data-card][aria-current]")) + by;
  const next = one(".terms") ? (cards[place] ?? cards[place - by]) : cards.at(place % cards.length);
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  return true;
}

on("focusin", "[data-card]", (card) => choose(card.dataset.sense));

document.addEventListener("page-shown", ({ detail: { focus, advances, stays, keepsFocus } }) => {
  const cards = all("[data-card]");
  const [asked, kept] = [focus, current].map((id) => cards.find((card) => card.dataset.sense === id));
  const linked = cards.find((card) => `#${card.id}` === location.hash);
  const held = asked ?? (keepsFocus ? undefined : kept) ?? linked;
  const waiting = [...cards.slice(cards.indexOf(held) + 1), ...cards].find(
    (card) => "waits" in card.dataset,
  );
  const card = (advances && waiting) || held || waiting || cards[0];
  if (!card) return;
  choose(card.dataset.sense);
  if (!keepsFocus) card.focus({ preventScroll: !card.matches(".term-row") && !(stays && advances) });
});
