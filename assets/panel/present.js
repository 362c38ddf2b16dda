// Steps through a report on the full screen. The arrows and a clicker's keys move on, and Esc leaves.

const STEP_KEYS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

// A browser grants this only during a click or a key press, and a phone may never.
const enterFullScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

// Returns the function that ends it.
function present(root, leave) {
  const steps = [...root.querySelectorAll(".mr-step")];
  const [back, count, next, out] = root.querySelector(".mr-bar-of-steps").children;
  const listening = new AbortController();
  const on = (target, type, listener) => target.addEventListener(type, listener, { signal: listening.signal });
  let at = 0;
  // A long recommendation or a banner must not push the rest under the buttons.
  function fit() {
    const edge = () => steps[at].getBoundingClientRect().bottom - back.parentElement.getBoundingClientRect().top;
    for (const share of [1, 0.95, 0.9, 0.85, 0.8, 0.75]) {
      root.style.setProperty("--fit", share);
      if (edge() <= 0 || innerWidth < 700) break;
    }
  }
  function move(by) {
    at = Math.min(Math.max(at + by, 0), steps.length - 1);
    steps.forEach((step, index) => step.classList.toggle("mr-current", index === at));
    root.dataset.step = at;
    count.textContent = `${at + 1} / ${steps.length}`;
    [back.disabled, next.disabled] = [at === 0, at === steps.length - 1];
    for (let node = root; node; node = node.parentElement) node.scrollTop = 0;
    fit();
  }
  function end() {
    listening.abort();
    delete root.dataset.step;
    if (document.fullscreenElement) document.exitFullscreen();
  }
  const quit = () => (end(), leave());
  const step = (by) => (document.fullscreenElement || enterFullScreen(), move(by));
  on(document, "keydown", (event) => {
    const isTaken = event.target.matches(event.key === " " ? "input, button" : "input") && !event.key.startsWith("Page");
    if (event.key === "Escape") quit();
    else if (STEP_KEYS[event.key] && !isTaken) event.preventDefault(), step(STEP_KEYS[event.key]);
  });
  on(document, "fullscreenchange", () => document.fullscreenElement || quit());
  // After a drag the arrows are for stepping again.
  on(root, "pointerup", ({ target }) => target.type === "range" && setTimeout(() => target.blur()));
  on(root, "change", fit);
  on(window, "resize", fit);
  on(back, "click", () => step(-1));
  on(next, "click", () => step(1));
  on(out, "click", quit);
  move(0);
  return end;
}
