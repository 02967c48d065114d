// A key presses the control that names it in `data-key`: an open dialog's, or else the page's.

import { close } from "./dialogs.js";
import { all, isBusy, one } from "./page.js";
import { currentId, step } from "./senses.js";
import { advance } from "./table.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=file])";
const STEPS = { j: 1, k: -1 };
const LINE_STEPS = { ArrowDown: 1, ArrowUp: -1 };
let prefix = "";

function control(key, dialog) {
  return all("[data-key]", dialog ?? document).find(
    (found) =>
      found.dataset.key.split(" ").includes(key) &&
      found.closest("dialog") === dialog &&
      (dialog || [undefined, currentId()].includes(found.closest("[data-sense]")?.dataset.sense)),
  );
}

function moveFocus(among, by) {
  const place = among.indexOf(document.activeElement);
  among[Math.min(Math.max(place + by, 0), among.length - 1)]?.focus();
  return among.length > 0;
}

function leave(target) {
  one("#notice").replaceChildren();
  target.blur();
  one("[data-card][aria-current]")?.focus({ preventScroll: true });
}

// Whether the key did something here.
function press(key, { target, repeat }) {
  const dialog = one("dialog:modal") ?? target.closest("dialog[open]");
  if (key === "Escape") return dialog ? close(dialog) : leave(target), true;
  if (target.matches(TYPING)) return false;
  if (key === "Enter" && target.matches("a, button, [type=file]")) return false;
  // Enter on a tick box would press its form's first button.
  if (key === "Enter" && target.matches("input")) return true;
  if (dialog && key in LINE_STEPS) return moveFocus(all(".choices button", dialog), LINE_STEPS[key]);
  if (!dialog) {
    if (key in STEPS) return step(STEPS[key]);
    if (key in LINE_STEPS && one(".terms")) return step(LINE_STEPS[key]);
    if (key in LINE_STEPS) {
      return moveFocus(all(".concordance:not([hidden]) .line input"), LINE_STEPS[key]);
    }
    if (key === "x" && target.matches("[type=checkbox]")) return target.click(), true;
  }
  const found = control(key, dialog);
  if (!found && key === "Enter" && target.matches(".term-row")) return repeat || advance(), true;
  // A key that is held down must not approve one entry after another.
  if (found && !repeat && !isBusy()) found.matches("a, button") ? found.click() : found.focus();
  return Boolean(found);
}

// On an Arabic or Cyrillic keyboard, a letter key goes by its place.
function inLatin({ key, code, shiftKey }) {
  if (/^[ -~]+$/.test(key) || !/^Key[A-Z]$/.test(code)) return key;
  return shiftKey ? code.at(-1) : code.at(-1).toLowerCase();
}

document.addEventListener("keydown", (event) => {
  if (event.metaKey || event.isComposing || event.key === "Shift") return;
  if ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph")) return;
  const key = /^\d$/.test(event.key) ? prefix + event.key : inLatin(event);
  prefix = key === "+" ? key : "";
  if (press(key, event)) event.preventDefault();
});
