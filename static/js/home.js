// Applies the home page's filters as they are chosen, without leaving the page.

// Earlier releases had the form for a new session here.
if (location.hash === "#new") location.replace("/new");

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));

form.addEventListener("change", () => {
  const chosen = [...form.querySelectorAll("select")].filter(({ value }) => value);
  const query = new URLSearchParams(chosen.map(({ name, value }) => [name, value])).toString();
  history.replaceState(null, "", query ? `/?${query}` : "/");
  document.body.dataset.refresh = `/work?${query}`;
  document.dispatchEvent(new Event("outdated"));
});
