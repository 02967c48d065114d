// Send a decision, and show the page as it then is. A refusal leaves what was typed in place.

import { ask, exclusively, isChanged, on, one, parse, show, typedFields } from "./page.js";

const NOTICE_MS = 8000;
const GONE_OR_CHANGED = [404, 409];

function fields(form, submitter) {
  const sent = new URLSearchParams(new FormData(form, submitter));
  if ("changesOnly" in form.dataset) {
    // An untouched field must not put an old value over someone else's new one.
    for (const field of typedFields(form)) {
      if (!isChanged(field)) sent.delete(field.name);
    }
  }
  return sent;
}

function tell(html) {
  one("#notice").replaceChildren(parse(html ?? ""));
  const notice = one("#notice > *");
  setTimeout(() => notice?.matches(":hover, :focus-within") || notice?.remove(), NOTICE_MS);
}

const refresh = () => exclusively(undefined, () => show(location.href));

on("submit", "form[method=post]:not(#upload)", (form, event) => {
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
    const answer = await response.json();
    tell(answer.notice);
    dialog?.removeEventListener("close", refresh);
    dialog?.close();
    if (dialog) form.reset();
    const advances = submitter?.hasAttribute("data-advances");
    await show(answer.address ?? location.href, { focus: answer.focus, advances });
  }).then(() => dialog?.open && one(".conflict", dialog)?.focus());
});
