// Switches between the views that a session's page holds, and folds its conversation away.
// Without scripts, session.css does the first by the address's fragment.

const main = /** @type {HTMLElement} */ (document.getElementById("main"));
const chat = /** @type {HTMLInputElement | null} */ (document.getElementById("show-chat"));

/** The address of the session, under which all of its views are. */
export const sessionPath = main.dataset.path ?? location.pathname;

/** Whether the conversation is a view of its own, for want of room beside the others. */
const narrow = () => Boolean(document.getElementById("tab-chat")?.offsetParent);

/** @param {string} view @param {boolean} chatting */
function set(view, chatting) {
  if (main.dataset.view === view && main.hasAttribute("data-chat") === chatting) return;
  main.dataset.view = view;
  main.toggleAttribute("data-chat", chatting);
  markTabs();
  main.dispatchEvent(new Event("viewed", { bubbles: true }));
}

function markTabs() {
  const current = `tab-${main.hasAttribute("data-chat") && narrow() ? "chat" : main.dataset.view}`;
  for (const tab of document.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.id === current ? "page" : null;
}

/** Shows the view that an element is in. @param {Element | null | undefined} element */
export function show(element) {
  const view = element?.closest(".view")?.id ?? main.dataset.view ?? "";
  const chatting = Boolean(element?.closest(".chat"));
  if (!element || !chat) return;
  if (chatting && !narrow()) chat.checked = true;
  set(view, chatting && narrow());
  if (chatting) markRead();
}

/** Turns to a view because the plan has moved on. Someone who is in the conversation stays there. @param {string} view */
export function turnTo(view) {
  if (!document.getElementById(view) || main.dataset.view === view) return;
  history.replaceState(null, "", location.pathname + location.search);
  set(view, main.hasAttribute("data-chat"));
}

const target = (hash = location.hash) => document.getElementById(hash.slice(1));
const lastSaid = () => [...document.querySelectorAll("#entries > :is(.agent, .person, .bad)")].pop()?.id;
let read = lastSaid();
/** Whether the reader has ever said if they want the conversation open. */
let chosen = false;
let planless = Boolean(document.querySelector("[data-planless]"));

/** Follows an update: opens the conversation if there is reason to, or marks that it has news. */
export function followConversation() {
  // A first plan must not take the composer from someone who is typing in it.
  const first = planless;
  planless = Boolean(document.querySelector("[data-planless]"));
  const { activeElement } = document;
  if (first && !planless && activeElement instanceof HTMLTextAreaElement && activeElement.value) show(activeElement);
  // An agent that speaks while it plans has earned the conversation its column.
  if (chat && !chosen && planless && document.querySelector(".entry.agent")) chat.checked = true;
  markRead();
}

/** Puts a dot on the way to the conversation while something said there has not been on show. */
function markRead() {
  if (document.getElementById("stream")?.offsetParent) read = lastSaid();
  document.querySelector(".tabs")?.toggleAttribute("data-unread", read !== lastSaid());
}

/** A link to this page must not load it again, whatever query it was opened with. @param {MouseEvent} event */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  const to = link?.pathname === location.pathname && link.origin === location.origin && target(link.hash);
  if (!link || !to || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  /** @type {HTMLElement | null} */ (link.closest(":popover-open"))?.hidePopover();
  show(to);
  if (link.search && link.search !== location.search) return;
  event.preventDefault();
  if (to.matches(".view, .stream")) history.replaceState(null, "", link.hash);
  else location.assign(link.hash);
}

export function watchViews() {
  if (!chat) return;
  try {
    // A diff needs the width, so the choice is not carried to it.
    if (main.dataset.view !== "files") {
      const choice = localStorage.getItem("conversation");
      chosen = choice !== null;
      if (chosen) chat.checked = choice === "true";
      chat.addEventListener("change", () => localStorage.setItem("conversation", `${chat.checked}`));
    }
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
  chat.addEventListener("change", () => {
    main.dispatchEvent(new Event("viewed", { bubbles: true }));
    markRead();
  });
  show(target());
  markTabs();
  addEventListener("click", followLink);
  addEventListener("hashchange", () => show(target()));
  addEventListener("resize", markTabs);
}
