// Looks after text that has been typed and not sent: it outlasts a reload, and
// the form that it was typed in.

import { addUnsent, stored, watchUnsent } from "./unsent.js";
import { sessionPath } from "./views.js";

/** The drafts of this page, and those of the conversation and the decision, which all of a session's views have. */
const prefixes = [`draft ${location.pathname} `];
if (document.getElementById("decision")) prefixes.push(`draft around ${sessionPath} `);

/** @param {HTMLTextAreaElement} field */
function keyOf(field) {
  // A field that has left the page no longer knows where it stood.
  if (field.isConnected) field.dataset.ownKey = prefixes[field.closest(".chat, #decision") ? 1 : 0] + field.id;
  return field.dataset.ownKey ?? "";
}

/** @param {HTMLTextAreaElement} field */
const edited = (field) => field.value.trim() !== field.defaultValue.trim();

const fields = () => [.../** @type {NodeListOf<HTMLTextAreaElement>} */ (document.querySelectorAll("textarea[name]"))];

/**
 * The call that each field was last typed for. A field that has left the page no longer knows its form.
 * @type {WeakMap<HTMLTextAreaElement, string>}
 */
const calls = new WeakMap();

/** @param {HTMLTextAreaElement} field */
function save(field) {
  const call = /** @type {HTMLInputElement | null | undefined} */ (field.form?.elements.namedItem("call"))?.value ?? "";
  calls.set(field, call);
  if (call) stored((s) => s.setItem(`call of ${keyOf(field)}`, call));
  stored((s) => (edited(field) ? s.setItem(keyOf(field), field.value) : s.removeItem(keyOf(field))));
  if (field.name === "plan") field.form?.toggleAttribute("data-own-edited", edited(field));
  if (field.name === "check") field.form?.toggleAttribute("data-own-check", edited(field));
}

/** Gives back the text of a field that has left the page. @param {HTMLTextAreaElement} field */
export function rescue(field) {
  if (field.isConnected || !edited(field) || field.hasAttribute("data-own-sending")) return;
  // A thread that follows its text into a new revision is drawn anew, under the same id.
  const heir = field.matches(".remark") && fields().find(({ id }) => id === field.id);
  if (heir) {
    heir.value = field.value;
    return;
  }
  addUnsent(field.value, calls.get(field) ?? "");
  stored((s) => s.removeItem(keyOf(field)));
}

/** Makes a change that may remove fields. @param {() => void} change */
export function keepingDrafts(change) {
  const before = fields();
  change();
  before.forEach(rescue);
}

/**
 * Forgets what has been stored, and keeps anything that was typed meanwhile.
 * @param {HTMLTextAreaElement} field
 * @param {string} sent
 */
export function forget(field, sent) {
  if (field.value === sent) field.value = field.defaultValue;
  else if (!field.defaultValue && field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  save(field);
}

/**
 * Returns a field with what has been typed for it, even if it is in the plan's view and this is another.
 * @param {string} id
 */
export function draftFor(id) {
  const here = fields().find((field) => field.id === id);
  const ownKey = `draft ${sessionPath} ${id}`;
  const value = stored((s) => s.getItem(ownKey));
  if (here || !value) return here;
  // This stands in for it, and has nothing to give back, since the draft is kept until it has been sent.
  const standIn = Object.assign(document.createElement("textarea"), { name: "plan", defaultValue: value });
  standIn.dataset.ownKey = ownKey;
  return standIn;
}

/** Keeps what is chosen for a review, such as Auto Execute, while its reader looks at other views. */
function keepChoices() {
  /** @param {HTMLInputElement} input */
  const keyFor = ({ form, name }) => form?.dataset.revision && `choice ${sessionPath} ${form.id} ${name}`;
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll("[type=radio], [type=checkbox]")
  );
  for (const input of inputs) {
    const chosen = stored((s) => s.getItem(keyFor(input) || "")) ?? null;
    if (chosen !== null) input.checked = chosen === input.value;
  }
  document.addEventListener("change", ({ target }) => {
    const key = target instanceof HTMLInputElement && keyFor(target);
    if (key) stored((s) => s.setItem(key, target.checked ? target.value : ""));
  });
}

export function watchDrafts() {
  keepChoices();
  watchUnsent();
  for (const [key, text] of stored((s) => Object.entries(s)) ?? []) {
    if (!prefixes.some((prefix) => key.startsWith(prefix))) continue;
    const field = fields().find((f) => keyOf(f) === key);
    if (field) {
      field.value = text;
      field.closest("details")?.setAttribute("open", "");
      save(field);
    } else {
      addUnsent(text, stored((s) => s.getItem(`call of ${key}`)) ?? "");
      stored((s) => s.removeItem(key));
    }
  }
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLTextAreaElement) save(target);
  });
  document.addEventListener("click", ({ target }) => {
    const field = target instanceof HTMLElement && fields().find(({ id }) => id === target.dataset.discard);
    if (!field) return;
    forget(field, field.value);
    field.focus();
  });
}
