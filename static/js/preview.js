// Shows an editor's preview under it, and keeps it up with the typing. An edit is
// approved in one press, so its warnings are fetched unasked, and shown above that button.

import { sessionPath } from "./views.js";

let latest = 0;
let timer = 0;

/** @param {HTMLFormElement} form @param {string} part */
const boxOf = (form, part) => document.getElementById(`${form.id}-${part}`);

/** @param {HTMLFormElement} form @param {string} field @param {boolean} [asked] opens the preview */
async function show(form, field, asked) {
  const mine = ++latest;
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  body.set("preview", field);
  const signal = AbortSignal.timeout(5000);
  const html = await fetch(`${sessionPath}/preview?part`, { method: "POST", body, redirect: "error", signal })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  const box = boxOf(form, "preview");
  if (!box || (mine !== latest && !asked)) return box;
  const fetched = document.createElement("template");
  fetched.innerHTML = html || `<p class="notice bad">This edit could not be checked. Press Preview to try again.</p>`;
  const doubts = [...fetched.content.children].filter((part) => part.matches(".notice"));
  const warnings = boxOf(form, "warnings");
  if (warnings?.querySelector("details:not([open])")) for (const part of doubts) part.removeAttribute("open");
  // The span says that the edit has been checked, even if there is nothing to show.
  warnings?.replaceChildren(...doubts, document.createElement("span"));
  if (mine === latest) form.removeAttribute("data-own-checking");
  if (asked || box.firstChild) box.replaceChildren(fetched.content);
  return box;
}

/** @param {EventTarget | null} editor */
function follow(editor) {
  if (!(editor instanceof HTMLTextAreaElement) || !editor.matches(".source") || !editor.form) return;
  const { form, name } = editor;
  if (name !== "plan" && !boxOf(form, "preview")?.firstChild) return;
  latest++;
  form.setAttribute("data-own-checking", "");
  clearTimeout(timer);
  timer = setTimeout(show, 400, form, name);
}

document.addEventListener("click", async (event) => {
  const button = event.target;
  if (!(button instanceof HTMLButtonElement)) return;
  if (button.dataset.discard) button.closest(".edit")?.querySelector(".preview")?.replaceChildren();
  if (button.name !== "preview" || !button.form) return;
  event.preventDefault();
  (await show(button.form, button.value, true))?.parentElement?.scrollIntoView();
});

document.addEventListener("input", ({ target }) => follow(target));
// An edit may have outlasted a reload.
addEventListener("load", () => follow(document.querySelector(".edit[open] textarea")));
