// Download and upload without leaving the page, so that a summary or a refusal can be shown.

import { all, ask, exclusively, on, one, parse, plainNotice, Refusal } from "./page.js";

// A browser will not read a file that has been saved again since it was chosen.
export async function withFiles(form, submitter) {
  const refuse = (text) => Promise.reject(new Refusal(0, plainNotice(text)));
  const body = new FormData(form, submitter);
  const files = [...body.values()].filter((value) => value instanceof File);
  if (files.reduce((sum, file) => sum + file.size, 0) >= Number(form.dataset.mostBytes)) {
    return refuse(form.dataset.tooLarge);
  }
  for (const file of files) {
    if (await file.arrayBuffer().catch(() => null)) continue;
    for (const field of all("[type=file]", form)) field.value = "";
    return refuse(`${file.name} has been saved again or moved since you chose it. Choose it again.`);
  }
  return body;
}

async function saveAsFile(response) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").split("filename=")[1];
  link.click();
  URL.revokeObjectURL(link.href);
}

on("submit", "#download", (form, event) => {
  event.preventDefault();
  const outcome = one(".outcome", form);
  exclusively(outcome, async () => {
    const response = await ask(`${form.action}?${new URLSearchParams(new FormData(form))}`);
    await saveAsFile(response);
    outcome.replaceChildren(parse(decodeURIComponent(response.headers.get("Notice"))));
  });
});

on("submit", "#upload, #check", (form, event) => {
  event.preventDefault();
  const outcome = one(".outcome", form);
  exclusively(outcome, async () => {
    const body = await withFiles(form, event.submitter);
    const response = await ask(form.action, { method: "POST", body });
    if (body.has("download")) await saveAsFile(response);
    else outcome.replaceChildren(parse(await response.text()));
  });
});

function offerOptions() {
  for (const option of all("[data-formats]")) {
    option.hidden = !option.dataset.formats.split(" ").includes(one("[name=format]").value);
  }
}

on("input", "[name=format]", offerOptions);
addEventListener("pageshow", offerOptions);

// A preview or a check holds only for the file and the settings that it was made with.
on("input", "#upload, #check", (form) => one(".outcome", form).replaceChildren());
