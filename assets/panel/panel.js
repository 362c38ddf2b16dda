// Paints what Python computed. A drag looks up one frame and writes it to the page; no formula lives here.

const SVG = "http://www.w3.org/2000/svg";
const PLOT_CONFIG = { displayModeBar: false, showSendToCloud: false, typesetMath: false, showTips: false };

const frameOf = (frames, stop) => frames[Math.min(stop, frames.length - 1)];

function drawChart(box, chart, Plotly, currentStop) {
  const plot = box.appendChild(document.createElement("div"));
  // Moving a Plotly marker takes several frames, so markers live in a layer of their own.
  const layer = box.appendChild(document.createElementNS(SVG, "svg"));
  layer.setAttribute("class", "mr-overlay");
  const shapes = chart.markers.map((marker) => {
    const shape = layer.appendChild(document.createElementNS(SVG, marker.kind === "dot" ? "circle" : "polygon"));
    shape.setAttribute("class", `mr-${marker.kind}`);
    if (marker.kind === "dot") shape.setAttribute("r", 6);
    else layer.style.overflow = "hidden";
    return shape;
  });

  function place() {
    const { xaxis: x, yaxis: y } = plot._fullLayout ?? {};
    if (!x?._length) return;
    chart.markers.forEach((marker, index) => {
      const frame = frameOf(marker.frames, currentStop());
      const pixels = frame.map((value, at) => (at % 2 ? y : x).l2p(value));
      const inView = pixels[0] >= -1 && pixels[0] <= x._length + 1 && pixels[1] >= -1 && pixels[1] <= y._length + 1;
      shapes[index].style.display = frame.length && (inView || marker.kind !== "dot") ? "" : "none";
      if (marker.kind !== "dot") shapes[index].setAttribute("points", pixels.join(" "));
      else if (frame.length) shapes[index].setAttribute("transform", `translate(${pixels.join(" ")})`);
    });
  }

  function fit() {
    const { xaxis: x, yaxis: y } = plot._fullLayout;
    const edges = { left: x._offset, top: y._offset, width: x._length, height: y._length };
    for (const [edge, size] of Object.entries(edges)) layer.style[edge] = `${size}px`;
    place();
  }

  let size = "";
  const observer = new ResizeObserver(() => {
    const [width, height] = [box.clientWidth, box.clientHeight];
    if (!width || size === `${width} ${height}`) return;
    if (size) Plotly.relayout(plot, { width, height });
    else {
      // On a phone, a finger on a chart must scroll the page.
      const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
      const font = { size: Math.max(12, Math.round(0.8 * parseFloat(getComputedStyle(box).fontSize))) };
      Plotly.newPlot(plot, chart.figure.data, { ...chart.figure.layout, width, height, dragmode, font }, PLOT_CONFIG).then(() => {
        plot.on("plotly_afterplot", fit);
        box.dataset.drawn = "";
        fit();
      });
    }
    size = `${width} ${height}`;
  });
  observer.observe(box);
  return { place, remove: () => (observer.disconnect(), Plotly.purge(plot)) };
}

function wireSlider(root, slider, { show, current, settle, typed }) {
  const range = root.querySelector("input[type=range]");
  const box = root.querySelector(".mr-slider .mr-typed");
  let timer, byKey;
  const commit = (stop) => (show(stop), settle(stop));
  range.oninput = () => (clearTimeout(timer), show(range.valueAsNumber));
  range.addEventListener("pointerdown", () => (byKey = false));
  range.addEventListener("keydown", () => (byKey = true));
  // A timer can fire after later input, so only held keys wait for one.
  range.onchange = () => (byKey ? (timer = setTimeout(settle, 250, current())) : settle(current()));
  box.onchange = () => {
    clearTimeout(timer);
    const text = box.value.trim();
    if (typed && text && !slider.shown.includes(text)) return typed(text); // Python reads it
    // An exported file has only its frames, so it takes the nearest to a plain number.
    const wanted = text === "" ? NaN : Number(slider.unit === "%" ? text.replace("%", "") : text);
    const distances = slider.shown.map((shown) => Math.abs(Number(shown) - wanted));
    const nearest = distances.indexOf(Math.min(...distances));
    commit(nearest < 0 ? current() : nearest);
  };
  const reset = root.querySelector(".mr-reset");
  if (reset) reset.onclick = () => (commit(slider.start), range.focus());
  range.disabled = box.disabled = false;
  return (stop) => {
    range.value = stop;
    range.setAttribute("aria-valuetext", `${slider.shown[stop]} ${slider.unit}`.trim());
    box.value = slider.shown[stop];
    root.toggleAttribute("data-what-if", stop !== slider.start);
  };
}

// `root` already holds the view's HTML. `host` says how to get Plotly and, in the app, how to reach Python.
function mountView(root, view, host) {
  let stop = view.slider?.start ?? 0;
  let charts = [];
  let removed = false;
  const painters = [];
  for (const node of root.querySelectorAll("[data-slot], [data-state-slot], [data-numbers-slot]")) {
    const { slot, stateSlot, numbersSlot } = node.dataset;
    const writers = [
      [slot, (text) => (node.textContent = text)],
      [stateSlot, (text) => (node.dataset.state = text)],
      [numbersSlot, (text) => text.split(" ").forEach((number, at) => node.style.setProperty(`--n${at}`, number))],
    ];
    for (const [name, write] of writers) {
      const texts = view.slots[name];
      let last;
      if (texts?.length > 1) painters.push((at) => texts[at] !== last && write((last = texts[at])));
    }
  }
  function show(at) {
    stop = at;
    for (const paint of painters) paint(at);
    for (const chart of charts) chart.place();
  }
  if (view.slider && root.querySelector("input[type=range]")) {
    const settle = (at) => host.settle?.(at);
    painters.push(wireSlider(root, view.slider, { show, current: () => stop, settle, typed: host.typed }));
    show(stop);
  }
  if (view.charts.length) {
    host.plotly().then((Plotly) => {
      if (removed) return;
      const boxes = [...root.querySelectorAll("[data-chart]")];
      charts = boxes.map((box) => drawChart(box, view.charts[box.dataset.chart], Plotly, () => stop));
    });
  }
  return {
    moveTo(shown) {
      const at = view.slider?.shown.indexOf(shown) ?? -1;
      if (at >= 0 && at !== stop) show(at);
    },
    remove() {
      removed = true;
      for (const chart of charts) chart.remove();
    },
  };
}
