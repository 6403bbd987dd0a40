// Shows an editor's preview under it, and keeps it up with the typing.

let latest = 0;
let timer = 0;

/** @param {HTMLFormElement} form @param {string} field */
async function show(form, field) {
  const mine = ++latest;
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  body.set("preview", field);
  const html = await fetch(`${location.pathname}/preview?part`, { method: "POST", body, redirect: "error" })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  const box = document.getElementById(`${form.id}-preview`);
  if (box && mine === latest)
    box.innerHTML = html || `<p class="notice bad">No preview could be fetched. Try again.</p>`;
  return box;
}

document.addEventListener("click", async (event) => {
  const button = event.target;
  if (!(button instanceof HTMLButtonElement)) return;
  if (button.dataset.discard) button.closest(".edit")?.querySelector(".preview")?.replaceChildren();
  if (button.name !== "preview" || !button.form) return;
  event.preventDefault();
  (await show(button.form, button.value))?.parentElement?.scrollIntoView();
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLTextAreaElement)) return;
  const { form, name } = target;
  if (!form || !document.getElementById(`${form.id}-preview`)?.firstChild) return;
  clearTimeout(timer);
  timer = setTimeout(show, 400, form, name);
});
