// Bring a list up to date while its filters are typed.

import { announce, fetchPage, inTurn, on, one, report } from "./page.js";

const PAUSE_MS = 120;
let timer;

async function update(form) {
  clearTimeout(timer);
  const given = [...new FormData(form)].filter(([, value]) => value);
  const results = `#${form.dataset.updates}`;
  try {
    const { page, url } = await fetchPage(`?${new URLSearchParams(given)}`);
    one("#notice .problem")?.remove();
    one(results).replaceWith(one(results, page));
    one("[role=search]").replaceWith(one("[role=search]", page));
    history.replaceState(null, "", url);
    announce({ keepsFocus: true });
  } catch (error) {
    report(error);
  }
}

on("input", "form[data-updates]", (form) => {
  clearTimeout(timer);
  timer = setTimeout(inTurn, PAUSE_MS, () => update(form));
});

on("submit", "form[data-updates]", (form, event) => {
  event.preventDefault();
  inTurn(() => update(form).then(() => one(".term-row[aria-current]")?.focus()));
});
