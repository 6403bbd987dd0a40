// The box that gives back text whose form has closed, and says who closed it.

import { sessionPath } from "./views.js";

/** @template T @param {(storage: Storage) => T} use */
export function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // Storage is full or switched off. The text is still on the page.
  }
}

const textKey = `unsent ${sessionPath}`;
const callKey = `unsent-call ${sessionPath}`;
const field = () => /** @type {HTMLTextAreaElement} */ (document.getElementById("unsent-text"));

/** The call that the latest of the text was meant for. */
let call = "";

/** @param {string} text @param {string} meantFor */
function show(text, meantFor) {
  field().value = text;
  call = meantFor;
  document.getElementById("unsent")?.toggleAttribute("hidden", !text);
  stored((s) => s.setItem(textKey, text));
  stored((s) => s.setItem(callKey, call));
  explainUnsent();
}

/** @param {string} text @param {string} meantFor is the id of a call, or empty */
export function addUnsent(text, meantFor) {
  show([field().value, text].filter(Boolean).join("\n\n"), meantFor);
}

/** Repeats the conversation's line on that call, which may arrive after its form has gone. */
export function explainUnsent() {
  const why = document.getElementById("unsent-why");
  const entry = call ? [...document.querySelectorAll(`[data-call="${CSS.escape(call)}"]`)].pop() : undefined;
  if (!why || why.dataset.entry === (entry?.id ?? "")) return;
  why.dataset.entry = entry?.id ?? "";
  const line = entry?.querySelectorAll(":scope > :is(time, span)") ?? [];
  why.replaceChildren(...[...line].map((part) => part.cloneNode(true)));
}

export function watchUnsent() {
  if (!field()) return;
  show(stored((s) => s.getItem(textKey)) ?? "", stored((s) => s.getItem(callKey)) ?? "");
  document.getElementById("unsent-discard")?.addEventListener("click", () => show("", ""));
}
