// Download and upload without leaving the page, so that a summary or a refusal can be shown.

import { ask, exclusively, on, one, parse } from "./page.js";

on("submit", "#download", (form, event) => {
  event.preventDefault();
  const outcome = one(".outcome", form);
  exclusively(outcome, async () => {
    const response = await ask(`${form.action}?${new URLSearchParams(new FormData(form))}`);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = response.headers.get("Content-Disposition").split("filename=")[1];
    link.click();
    URL.revokeObjectURL(link.href);
    outcome.replaceChildren(parse(decodeURIComponent(response.headers.get("Notice"))));
  });
});

on("submit", "#upload", (form, event) => {
  event.preventDefault();
  const outcome = one(".outcome", form);
  if (form.elements.file.files[0].size >= Number(form.dataset.mostBytes)) {
    outcome.replaceChildren(one("template", form).content.cloneNode(true));
    return;
  }
  const body = new FormData(form, event.submitter);
  exclusively(outcome, async () => {
    const response = await ask(form.action, { method: "POST", body });
    outcome.replaceChildren(parse(await response.text()));
  });
});

// A preview holds only for the file and the settings that it was made with.
on("input", "#upload", (form) => one(".outcome", form).replaceChildren());
