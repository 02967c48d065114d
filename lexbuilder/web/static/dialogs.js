// Open and close dialogs. One that is closed keeps what was typed in it.

import { on, one } from "./page.js";

on("click", "[data-opens]", (button) => {
  const dialog = document.getElementById(button.dataset.opens);
  dialog.showModal();
  if (button.dataset.field) one(`[name^=${button.dataset.field}]`, dialog).focus();
  const field = document.activeElement;
  field.setSelectionRange?.(button.dataset.field ? field.value.length : 0, field.value.length);
});

on("click", "[data-closes]", (button) => button.closest("dialog").close());

on("keydown", "dialog textarea", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit(one(".primary", field.form));
});
