// The charts of rates, latency, vertex z and the beam spot.
import { brief, byId, colour, duration, hertz, MICRONS_PER_CM, signed, whole } from "./common.js";

Object.assign(Chart.defaults, {
  animation: false,
  maintainAspectRatio: false,
  color: colour("faint"),
  borderColor: colour("line"),
  interaction: { mode: "index", intersect: false },
});
Object.assign(Chart.defaults.font, { family: getComputedStyle(document.body).fontFamily, size: 11 });
Object.assign(Chart.defaults.plugins.legend.labels, { boxWidth: 8, boxHeight: 8, padding: 8 });

/** `series` gives each one's colour by its label. */
function chart(id, type, series, { x, y, formatX, formatY, look }) {
  const datasets = Object.entries(series).map(([label, name]) => (
    { label, data: [], borderColor: colour(name), backgroundColor: colour(name), borderWidth: 1.5, ...look }));
  const axis = (options, format) => ({
    type: "linear",
    ...options,
    grid: { color: colour("line"), tickLength: 4, offset: false },
    ticks: { callback: format, maxTicksLimit: 6, maxRotation: 0, ...options.ticks },
  });
  const callbacks = {
    title: ([item]) => formatX(item.parsed.x),
    label: (item) => `${item.dataset.label}: ${formatY(item.parsed.y)}`,
  };
  const plugins = { legend: { display: datasets.length > 1, align: "end" }, tooltip: { callbacks } };
  const scales = { x: axis(x, formatX), y: axis(y, formatY) };
  return new Chart(byId(id), { type, data: { datasets }, options: { scales, plugins } });
}

function fill(target, ...series) {
  series.forEach((points, index) => (target.data.datasets[index].data = points));
  target.update();
}

const overTime = {
  x: { max: 0 },
  y: { beginAtZero: true },
  formatX: (seconds) => (seconds === 0 ? "now" : `−${duration(-seconds)}`),
  look: { pointRadius: 0 },
};
const rates = chart("rates", "line", { published: "good", received: "blue", accepted: "violet", lost: "dead" },
  { ...overTime, formatY: hertz });
const latency = chart("latency", "line", { median: "blue", "99th percentile": "hot" },
  { ...overTime, formatY: (seconds) => (seconds === 0 ? "0" : duration(seconds)) });
const vertices = chart("vertices", "bar", { vertices: "blue" }, {
  x: { offset: false, ticks: { stepSize: 10 } },
  y: { beginAtZero: true },
  formatX: (z) => `${brief(z)} cm`,
  formatY: whole,
  look: { borderWidth: 0, barPercentage: 1, categoryPercentage: 1 },
});
const beam = chart("beam", "line", { "x − assumed": "blue", "y − assumed": "hot" }, {
  x: { offset: true, ticks: { precision: 0 } },
  y: { suggestedMin: -20, suggestedMax: 20 },
  formatX: (section) => `LS ${section}`,
  formatY: (offset) => `${brief(offset)} µm`,
  look: { pointRadius: 2.5 },
});

export function drawTrends(trends) {
  const series = (key) => trends.map((trend) => ({ x: -trend.age, y: trend[key] }));
  const span = [30, 60, 300].find((seconds) => trends.length <= seconds) ?? 600;
  for (const { options } of [rates, latency]) {
    options.scales.x.min = -span;
    options.scales.x.ticks.stepSize = span / (span > 60 ? 5 : 3);
  }
  fill(rates, ...["published", "received", "accepted", "lost"].map(series));
  fill(latency, series("median"), series("tail"));
}

export function drawVertices({ reach, counts }) {
  const bins = counts.map((y, bin) => ({ x: (2 * reach * (bin + 0.5)) / counts.length - reach, y }));
  const sum = (power) => bins.reduce((total, { x, y }) => total + y * x ** power, 0);
  const mean = sum(1) / sum(0);
  const width = Math.sqrt(Math.max(sum(2) / sum(0) - mean ** 2, 0));
  byId("vertex-note").textContent = sum(0) > 0 ? `mean ${signed(mean, 2)} cm, rms ${width.toFixed(2)} cm` : "none yet";
  Object.assign(vertices.options.scales.x, { min: -reach, max: reach });
  fill(vertices, bins);
}

export function drawBeamSpot(sections, assumed) {
  const run = sections.at(-1)?.run;
  // Late events give a section further parts; the largest stands for it.
  const parts = sections.filter((part) => part.beam && part.run === run).sort((a, b) => a.events - b.events);
  const fitted = [...new Map(parts.map((part) => [part.section, part])).values()].sort((a, b) => a.section - b.section);
  const last = fitted.at(-1)?.beam.position;
  byId("beam-note").textContent = last
    ? `(${last.map((value, axis) => value.toFixed(axis < 2 ? 4 : 2)).join(", ")}) cm`
    : "no section has a fit yet";
  const offsets = (axis) => fitted.map((section) => (
    { x: section.section, y: (section.beam.position[axis] - assumed[axis]) * MICRONS_PER_CM }));
  fill(beam, offsets(0), offsets(1));
}
