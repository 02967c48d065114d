// Start or cancel a build, and follow it. The form stays filled in, for another try.

import { withFiles } from "./files.js";
import { ask, exclusively, on, one, parse, report } from "./page.js";

const POLL_MS = 400;
let timer;

function follow() {
  clearTimeout(timer);
  if (one('#progress [data-state="running"]')) timer = setTimeout(poll, POLL_MS);
}

async function update(response) {
  const [panel, fresh] = [one("#progress"), parse(await response.text())];
  const isRunning = (within) => one('[data-state="running"]', within);
  if (isRunning(panel) && isRunning(fresh)) {
    // Cancel stays as it is, or it could be replaced between the press and the release.
    one(".steps", panel).replaceWith(one(".steps", fresh));
  } else if (one('[data-state="done"]', fresh)) location.reload();
  else panel.replaceChildren(fresh);
  follow();
}

const poll = () => ask(one("#progress").dataset.source).then(update).catch(report);

on("submit", "[data-builds]", (form, event) => {
  event.preventDefault();
  const outcome = one(form.id === "build" ? "#build .outcome" : "#notice");
  exclusively(outcome, async () => {
    outcome.replaceChildren();
    await update(await ask(form.action, { method: "POST", body: await withFiles(form) }));
    if (form.matches(".notice")) form.remove();
    one("#progress").scrollIntoView({ block: "nearest" });
  });
});

document.addEventListener("page-shown", follow);
