// Copies a text box at the press of its [data-copy] button, which is hidden without scripts.

/**
 * Plain http has no navigator.clipboard. The older command works there too, on what is selected.
 * @param {HTMLTextAreaElement} box
 * @returns {Promise<boolean>}
 */
async function copy(box) {
  box.select();
  box.setSelectionRange(0, box.value.length); // which iOS needs as well
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    return false;
  }
}

const buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("[data-copy]"));
const status = /** @type {HTMLElement} */ (document.getElementById("copied"));
const flash = /** @type {HTMLElement} */ (document.getElementById("flash"));
for (const button of buttons) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const box = /** @type {HTMLTextAreaElement} */ (document.getElementById(button.dataset.copy ?? ""));
    const copied = await copy(box);
    // The clipboard holds one thing, so only one button may say that it has copied.
    for (const each of buttons) each.firstElementChild?.replaceChildren(copied && each === button ? "Copied" : "Copy");
    status.textContent = copied ? `${box.labels[0]?.textContent} copied.` : "";
    flash.textContent = copied ? "" : "The browser would not copy. The text is selected, so copy it yourself.";
    if (copied) button.focus();
  });
}
