// The daemon's state, figures and tables.
import {
  brief, byId, counted, duration, element, fillTable, hertz, largest, microns, percent, whole,
} from "./common.js";

const IDLE_SECONDS = 10;
const GIB = 2 ** 30;

// As in alerts.yml.
const beamHasMoved = ({ beamOffset }) => beamOffset > 0.01;
const errorsFallShort = ({ errorScale }) => errorScale > 1.3;
const barrelHasMoved = ({ barrelShift }) => barrelShift > 0.01;

/** Where what the events measure of themselves leaves the conditions. */
function departures(measured) {
  return [
    beamHasMoved(measured) && `The beam is ${microns(measured.beamOffset)} from the conditions' beam spot.`,
    errorsFallShort(measured) && `Residuals are ${brief(measured.errorScale)} times those expected: check the alignment.`,
    barrelHasMoved(measured) && `The barrel is shifted by ${microns(measured.barrelShift)}: check the alignment.`,
  ].filter(Boolean).map((text) => ({ tone: "warning", text }));
}

/** The state in a word, its tone, and what the crew should know. */
export function assess(status) {
  const stuck = status.queues.input.items + status.queues.output.items > 0 && status.recent.published === 0;
  const silent = status.inputAge > IDLE_SECONDS;
  const conditions = [
    [status.state === "degraded", "degraded", "bad", `Degraded: ${status.trouble}`],
    [status.state === "draining", "draining", "warning", "The daemon is stopping."],
    [status.heldBack, "held back", "bad", "No consumer takes a required topic, so the input is held back."],
    [silent && stuck && !status.heldBack, "stalled", "bad", "Events wait, and none is published."],
    [silent && !stuck && !status.heldBack, "idle", "warning", `No input for ${duration(status.inputAge)}.`],
  ].filter(([holds]) => holds).map(([, word, tone, text]) => ({ word, tone, text }));
  const notices = [...conditions, ...departures(status.selfCalibration)];
  return { word: "running", tone: "good", ...conditions[0], notices };
}

function drawIdentity(status) {
  const section = status.sections.at(-1);
  const facts = {
    "Back end": `${status.backend}: ${status.hardware}`,
    Detector: status.detector,
    Configuration: status.configuration,
    Prescales: status.prescaleColumn,
    "Last section": section && `run ${section.run}, LS ${section.section}`,
  };
  byId("identity").replaceChildren(...Object.entries(facts).filter(([, value]) => value)
    .map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value))));
}

function selfCalibrationTiles(measured) {
  const { beamX, beamY, beamOffset, errorScale, extraHitError, barrelShift, secondSearches } = measured;
  const note = (text) => (beamOffset === null ? "no recent event measured it" : text);
  return [
    ["Beam offset", microns(beamOffset), note(`at x ${microns(beamX)}, y ${microns(beamY)}`),
      beamHasMoved(measured) && "warning"],
    ["Error scale", errorScale?.toFixed(2) ?? "–",
      note(`+${microns(extraHitError)}; ${percent(secondSearches)} searched twice`),
      errorsFallShort(measured) && "warning"],
    ["Barrel shift", microns(barrelShift), note("of its furthest quadrant"), barrelHasMoved(measured) && "warning"],
  ];
}

function drawTiles({ recent, means, selfCalibration, queues, gpu, received, published, paths }) {
  const fill = (queue) => (queue.budget > 0 ? queue.bytes / queue.budget : 0);
  const [fullestName, fullest] = Object.entries(queues).reduce((a, b) => (fill(b[1]) > fill(a[1]) ? b : a));
  const acceptedShare = recent.published > 0 ? Math.min(recent.accepted / recent.published, 1) : null;
  const tiles = [
    ["Received", hertz(recent.received), `${whole(received)} in all`],
    ["Published", hertz(recent.published), `${whole(published)} in all`],
    paths.length > 0 && ["Accepted", hertz(recent.accepted), `${percent(acceptedShare)} of the events`],
    ["Rejected or missed", hertz(recent.lost), `${percent(means.flagged)} flagged`, recent.lost > 0 && "bad"],
    ["Median latency", duration(recent.median), `99 % within ${duration(recent.tail)}`],
    ["Fullest queue", `${whole(100 * fill(fullest))} %`, `${fullestName}: ${counted(fullest.items, "message")}`,
      fill(fullest) > 0.9 && "warning"],
    ["Tracks an event", brief(means.tracks), `${brief(means.vertices)} vertices`],
    ...selfCalibrationTiles(selfCalibration),
    gpu.total > 0 && ["GPU memory", `${brief(gpu.used / GIB)} GiB`,
      `of ${brief(gpu.total / GIB)}; batches of ${brief(means.batch)}`],
  ];
  byId("tiles").replaceChildren(...tiles.filter(Boolean).map(([name, value, note, tone]) => (
    element("div", tone, element("dt", "", name), element("dd", "", value), element("dd", "faint", note)))));
}

let paths = [];
let order = { key: "", rising: true };  // as in the menu, so that rows stay in place

function drawPaths() {
  const wanted = byId("path-filter").value.toLowerCase();
  const shown = paths.filter((path) => path.name.toLowerCase().includes(wanted));
  const { key, rising } = order;
  if (key) shown.sort((a, b) => (rising ? 1 : -1) * ((a[key] > b[key]) - (a[key] < b[key])));
  const most = largest(paths.map((path) => path.accepted), Number.MIN_VALUE);
  fillTable("paths", shown.map((path) => {
    const bar = element("div", "bar");
    bar.style.width = `${(100 * path.accepted) / most}%`;
    const prescale = path.prescale === 0 ? "off" : whole(path.prescale);
    return { cells: [path.name, bar, hertz(path.accepted), hertz(path.passed), prescale, whole(path.total)] };
  }), paths.length > 0 ? "No path matches." : "There is no menu.");
  byId("path-note").textContent = `${shown.length} of ${paths.length}; rates over 10 s`;
}

byId("path-filter").addEventListener("input", drawPaths);
for (const button of document.querySelectorAll("#paths button")) {
  button.addEventListener("click", () => {
    const { key } = button.dataset;
    order = { key, rising: key === order.key ? !order.rising : key === "name" };
    document.querySelector("#paths [aria-sort]")?.removeAttribute("aria-sort");
    button.parentElement.setAttribute("aria-sort", order.rising ? "ascending" : "descending");
    drawPaths();
  });
}

export function drawStatus(status) {
  drawIdentity(status);
  drawTiles(status);
  paths = status.paths;
  drawPaths();
  fillTable("streams", status.streams.map(({ name, required, rate, sent, lost }) => ({
    cells: [required ? name : `${name} (optional)`, hertz(rate), whole(sent), whole(lost)],
    tone: lost > 0 && (required ? "bad" : "warning"),
  })), "None.");
  fillTable("faults", status.faults.map(({ kind, name, rate, total }) => ({
    cells: [`${kind}: ${name}`, hertz(rate), whole(total)],
    tone: rate > 0 && kind !== "detector" && "warning",  // those may be routine; the others raise a flag
  })), "None.");
}
