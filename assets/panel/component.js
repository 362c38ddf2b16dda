// The Streamlit side of panel.js: it rebuilds only when the view changes, and speaks to Python only on release.

const shared = (window.modelready ??= { stops: new Map() });

function loadPlotly(url) {
  shared.plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => ((shared.plotly = undefined), reject(new Error("Plotly did not load")));
    document.head.append(script);
  });
  return shared.plotly;
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".mr");
  const { stamp } = data;
  const send = (kind, value) => setTriggerValue("message", { stamp, kind, value });
  if (root.stamp !== stamp) {
    const view = JSON.parse(data.view);
    const opened = [...root.querySelectorAll("details")].map((details) => details.open);
    const wasTyping = root.querySelector(".mr-slider .mr-typed:focus");
    root.unmount?.();
    root.innerHTML = view.html; // escaped by the template that wrote it
    root.querySelectorAll("details").forEach((details, index) => (details.open = opened[index] ?? details.open));
    root.stamp = stamp;
    root.unmount = mountView(root, view, {
      stop: data.reports ? shared.stops.get(stamp) : undefined,
      plotly: () => loadPlotly(data.plotly),
      settle: data.reports ? ((stop) => (shared.stops.set(stamp, stop), send("slider", view.slider.shown[stop]))) : undefined,
      typed: data.reports ? ((value) => send("slider", value)) : undefined,
    });
    if (wasTyping) root.querySelector(".mr-slider .mr-typed")?.focus();
    root.onchange = ({ target }) => {
      if (target.dataset.option) send(target.dataset.option, target.value);
    };
    // A plain link would start a new session, and lose an unsaved upload.
    root.onclick = (event) => {
      const link = event.target.closest("a[data-open]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      send("link", link.getAttribute("href"));
    };
  }
  return () => {
    root.unmount?.();
    root.stamp = undefined;
  };
}
