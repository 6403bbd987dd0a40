// Stops the clock by which a page times presses, so that only a test moves it. No
// test then waits for a control's inert second, or depends on the machine's speed.
{
  let now = 0;
  performance.now = () => now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });

  // The page would look at its controls within a tick anyway. A resize has it look at once.
  window.passTime = (/** @type {number} */ milliseconds) => {
    dispatchEvent(new Event("resize"));
    now += milliseconds;
    dispatchEvent(new Event("resize"));
  };
}
