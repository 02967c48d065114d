// Send a decision, and show the page as it then is. A refusal leaves what was typed in place.

import { close } from "./dialogs.js";
import { all, ask, exclusively, on, one, show, tell } from "./page.js";
import { advance, refreshRow } from "./table.js";

const GONE_OR_CHANGED = [404, 409];

function fields(form, submitter) {
  const sent = new URLSearchParams(new FormData(form, submitter));
  if ("changesOnly" in form.dataset) {
    // An untouched field must not put an old value over someone else's new one.
    for (const field of all("input:not([type=hidden]), textarea", form)) {
      if (field.value === field.defaultValue) sent.delete(field.name);
    }
  }
  return sent;
}

const refresh = () => exclusively(undefined, () => show(location.href));

on("submit", "form[method=post]:not(#upload, [data-builds])", (form, event) => {
  event.preventDefault();
  const { submitter } = event;
  const dialog = submitter?.closest("dialog");
  const outcome = dialog ? one(".outcome", dialog) : undefined;
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  exclusively(outcome, async () => {
    const request = ask(address, { method: "POST", body: fields(form, submitter) });
    const response = await request.catch(async (refusal) => {
      if (GONE_OR_CHANGED.includes(refusal.status)) {
        if (dialog) dialog.addEventListener("close", refresh, { once: true });
        else await show(location.href);
      }
      throw refusal;
    });
    const { notice, focus, address: next } = await response.json();
    tell(notice);
    dialog?.removeEventListener("close", refresh);
    if (dialog) close(dialog);
    if (focus && form.closest(".term-row")?.dataset.sense === focus) {
      await refreshRow(focus);
      return advance();
    }
    const advances = submitter?.hasAttribute("data-advances");
    await show(next ?? location.href, { focus, advances, keepsNumbers: !dialog });
  }).then(() => dialog?.open && one(".conflict", dialog)?.focus());
});

// The first click of a double click has put another button under the pointer.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not([data-more])")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);
