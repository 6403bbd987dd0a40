// Notes where the keyboard is, and returns a function that puts it back there after a key.
// That function reports whether the page is as ready for a decision as it was, with no form sent.
// biome-ignore lint/correctness/noUnusedVariables: the tests call it
function notePlace() {
  const popovers = () => [...document.querySelectorAll(":popover-open")];
  const offer = () =>
    [...document.querySelectorAll(".card .primary:not([aria-disabled])")]
      .filter((button) => button.checkVisibility())
      .map((button) => button.form.id)
      .join();
  const was = { focus: document.activeElement, open: popovers(), offer: offer() };
  if (!was.offer && !document.querySelector(".sheet:popover-open")) throw new Error("nothing is ready to be approved");
  let sent = false;
  // Enter in a field presses a button that is there to send nothing.
  addEventListener("submit", ({ submitter }) => (sent ||= submitter?.formMethod !== "dialog"), { capture: true });

  return () => {
    for (const popover of popovers()) if (!was.open.includes(popover)) popover.hidePopover();
    if (was.focus === document.body) document.activeElement.blur();
    else was.focus.focus();
    // An edit holds back its approval until it has been checked, which is too long to wait after each key.
    document.querySelector("[data-own-checking]")?.removeAttribute("data-own-checking");
    window.passTime(1000);
    return !sent && document.activeElement === was.focus && offer() === was.offer;
  };
}
