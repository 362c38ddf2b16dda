// The Streamlit side of panel.js: it rebuilds only when the view changes, and speaks to Python only on release.

const shared = (window.modelready ??= {});

shared.watches ??= !document.addEventListener(
  "click",
  ({ target }) => {
    if (target.closest?.(".st-key-present button")) enterFullScreen(); // Python's answer would come too late for that
    const link = target.closest?.("a[data-testid$=NavLink]");
    if (link?.pathname === location.pathname && location.search && shared.leave?.root.isConnected) shared.leave.go("?");
  },
  true,
);

shared.echoes ??= !document.addEventListener("input", echo);

// The preview of a brief shows the recommendation as it is typed.
function echo() {
  const [field, place] = [".st-key-recommendation textarea", "[data-echo]"].map((name) => document.querySelector(name));
  if (field && place) place.textContent = field.value;
  else if (place) requestAnimationFrame(echo); // Streamlit loads the field's code on first use
}

function loadPlotly(url) {
  shared.plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => ((shared.plotly = undefined), reject(new Error("Plotly did not load")));
    document.head.append(script);
  });
  return shared.plotly;
}

const isConnected = () => document.querySelector("[data-test-connection-state=CONNECTED]");

// What was last said of each kind is state and not an event, so that no rerun or dropped connection can lose it.
function speaker(root, data, setStateValue) {
  if (root.topic !== data.topic) root.said = {};
  root.topic = data.topic;
  // Streamlit sends nothing while it is cut off, and does not catch up by itself.
  const send = () => {
    clearInterval(root.retry);
    setStateValue("said", root.said);
    if (!isConnected()) root.retry = setInterval(() => isConnected() && send(), 300);
  };
  return (kind, value) => {
    root.said = { ...root.said, [kind]: { id: `${Date.now()}${Math.random()}`, topic: data.topic, value } };
    send();
  };
}

function rebuild(root, data) {
  const view = JSON.parse(data.view);
  const opened = [...root.querySelectorAll("details")].map((details) => details.open);
  const slide = (value) => root.say("slider", { text: value, unit: view.slider.unit });
  root.mounted?.remove();
  root.innerHTML = view.html; // escaped by the template that wrote it
  root.querySelectorAll("details").forEach((details, index) => (details.open = opened[index] ?? details.open));
  root.stamp = data.stamp;
  root.mounted = mountView(root, view, {
    plotly: () => loadPlotly(data.plotly),
    settle: data.live ? (stop) => slide(view.slider.shown[stop]) : undefined,
    typed: data.live ? slide : undefined,
  });
  echo();
  root.endPresenting?.();
  root.endPresenting = root.querySelector(".mr-steps") ? present(root, () => root.go(data.leaves_to)) : undefined;
}

function showRefusal(root, live) {
  const [box, note] = [".mr-typed", ".mr-refusal"].map((name) => root.querySelector(`.mr-slider ${name}`));
  if (!live || !box) return;
  box.value = live.refusal?.typed ?? live.at;
  box.ariaInvalid = Boolean(live.refusal);
  note.hidden = !live.refusal;
  note.textContent = live.refusal?.text ?? "";
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".mr");
  const isSameTopic = root.topic === data.topic;
  root.say = speaker(root, data, setStateValue);
  // A hand on the slider or in a box is never interrupted, and an answer to an earlier move never undoes a later one.
  const follow = () => {
    const isAhead = root.said?.slider && root.said.slider.id !== data.live?.heard;
    if (isSameTopic && root.mounted && (root.isBusy || isAhead)) return;
    const entered = root.querySelector(".mr-slider .mr-typed:focus");
    const wasSelected = entered && entered.selectionStart !== entered.selectionEnd;
    if (root.stamp !== data.stamp) rebuild(root, data);
    if (data.live) root.mounted.moveTo(data.live.at);
    showRefusal(root, data.live);
    const box = entered && root.querySelector(".mr-slider .mr-typed");
    box?.focus();
    if (wasSelected) box?.select(); // or what is typed next would be added to the old value
  };
  const rest = () => ((root.isBusy = false), setTimeout(() => root.follow(), 300));
  if (!root.follow) root.addEventListener("focusout", rest);
  root.follow = follow;
  root.oninput = () => (root.isBusy = true);
  root.onpointerup = ({ target }) => target.type === "range" && rest();
  root.onchange = ({ target }) => {
    if (target.dataset.option) root.say(target.dataset.option, { text: target.value });
    rest();
  };
  const go = (root.go = (link) => {
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
    setTriggerValue("link", link);
  });
  // A plain link would start a new session, and lose an unsaved upload.
  root.onclick = (event) => {
    const link = event.target.closest("a[data-open]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  };
  // Streamlit takes a click on the current page's name for no change, even on another view of that page.
  if (data.links) shared.leave = { root, go };
  follow();
  return () => {
    root.mounted?.remove();
    root.endPresenting?.();
    root.mounted = root.stamp = undefined;
  };
}
