// Elements, numbers and canvases. Text from the daemon enters the page only as text nodes.

export const MICRONS_PER_CM = 1e4;

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Each row is {cells, tone}. */
export function fillTable(id, rows, ifEmpty) {
  const row = ({ cells, tone }) => element("tr", tone, ...cells.map((cell) => element("td", "", cell)));
  const made = rows.length > 0 ? rows.map(row) : [row({ cells: [ifEmpty], tone: "faint" })];
  byId(id).tBodies[0].replaceChildren(...made);
}

const style = getComputedStyle(document.documentElement);
export const colour = (name) => style.getPropertyValue(`--${name}`).trim();

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const allDigits = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

// The daemon sends null for what it cannot know, such as the latency of no events.
const orDash = (format) => (value) => (value === null ? "–" : format(value));
export const brief = orDash(threeDigits.format);
export const whole = orDash(allDigits.format);
export const percent = orDash((share) => `${brief(100 * share)} %`);
export const microns = orDash((cm) => `${whole(cm * MICRONS_PER_CM)} µm`);
export const hertz = (rate) => (rate >= 1000 ? `${brief(rate / 1000)} kHz` : `${brief(rate)} Hz`);
export const duration = orDash((seconds) => {
  if (seconds >= 120) return `${whole(seconds / 60)} min`;
  if (seconds >= 1) return `${brief(seconds)} s`;
  return seconds >= 1e-3 ? `${brief(seconds * 1e3)} ms` : `${brief(seconds * 1e6)} µs`;
});
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const signed = (value, digits = 0) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);
export const largest = (values, least = 0) => values.reduce((a, b) => Math.max(a, b), least);

/** Clears a canvas and fits it to its box. The pen draws in CSS pixels. */
export function blank(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}
