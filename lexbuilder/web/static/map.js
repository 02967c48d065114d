// Load the map, and show the line of the dot that is pointed at.

import { addRow } from "./lines.js";
import { all, askForPart, on, one, report } from "./page.js";
import { choose, currentId } from "./senses.js";

// An entry that is approved at a glance needs no map.
const DELAY_MS = 250;
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };

const rowOf = (dot) =>
  one(`[data-line="${dot.dataset.dot}"]`, one(".map template").content).cloneNode(true);

function point(dot) {
  if (dot.matches(".in-hand")) return;
  one(".in-hand")?.classList.remove("in-hand");
  dot.classList.add("in-hand");
  const row = rowOf(dot);
  one("input", row).remove();
  row.classList.add(...dot.parentElement.classList);
  one(".pointed").replaceChildren(row);
}

// Put the dot's line among its sense's, from where it can be moved or pinned.
function list(dot) {
  choose(dot.parentElement.dataset.dots);
  one("input", addRow(rowOf(dot))).focus();
}

// Dots are too small to hit, above all with a finger.
function nearest({ clientX, clientY }) {
  const distances = all("[data-dot]").map((dot) => {
    const { x, y, width, height } = dot.getBoundingClientRect();
    return { dot, distance: Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY) };
  });
  return distances.reduce((best, next) => (next.distance < best.distance ? next : best)).dot;
}

on("pointermove", ".map > svg", (_, event) => point(nearest(event)));
on("click", ".map > svg", (_, event) => {
  const dot = nearest(event);
  point(dot);
  list(dot);
});

// On the way down, so that Enter here never reaches the key that approves the entry.
document.addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches(".map > svg")) return;
    const [dots, inHand] = [all("[data-dot]"), one(".in-hand")];
    if (event.key in ARROWS) {
      const next = dots.at((dots.indexOf(inHand) + ARROWS[event.key]) % dots.length);
      point(inHand ? next : (one(".map [aria-current] path") ?? next));
    } else if (event.key !== "Enter") return;
    else if (inHand) list(inHand);
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("page-shown", () => {
  const map = one(".map:not([data-loaded])");
  setTimeout(async () => {
    if (!map?.isConnected) return;
    try {
      map.replaceChildren(await askForPart(map.dataset.source));
      map.dataset.loaded = "";
      choose(currentId());
    } catch (error) {
      report(error, map);
    }
  }, DELAY_MS);
});
