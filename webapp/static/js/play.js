// The play page: wires the session to the map, the panel and the tools.

import { follow } from "./follow.js";
import { useCamera } from "./pad/camera.js";
import { memoryFor } from "./pad/device.js";
import * as dialogs from "./pad/dialogs.js";
import { el, patch } from "./pad/dom.js";
import { inputs } from "./pad/inputs.js";
import { listenToKeys } from "./pad/keyboard.js";
import { drawPanel } from "./pad/panel.js";
import { keepFormsFresh } from "./pad/plain-forms.js";
import { sceneOf, viewOf } from "./pad/scene.js";
import { Session } from "./pad/session.js";
import { isAttack, showsMap } from "./pad/turn.js";
import { TableMap } from "./table-map.js";

const SWITCHES = { dice: ["attacks", "Log less"], attacks: ["highlights", "Log less"], highlights: ["attacks", "Log dice"] };

const part = (name) => document.getElementById(`pad-${name}`);
const pad = document.getElementById("pad");
const memory = memoryFor(pad.dataset.game);
const address = new URL(location);
if (address.searchParams.has("mode")) {
  memory.set("mode", address.searchParams.get("mode"));
  address.searchParams.delete("mode");
  history.replaceState(null, "", address);
}

const session = new Session({ screen: JSON.parse(part("screen").dataset.json), urls: { ...pad.dataset }, memory, inputs });
const drawn = { html: session.screen.html, view: null, offline: false, photo: null, photoTimer: 0 };

// A key is pressed on purpose; only a finger or a mouse can tap twice by mistake.
const stampOf = (event) => (event.type === "click" && event.detail ? { time: performance.timeOrigin + event.timeStamp, x: event.clientX, y: event.clientY } : null);

const map = new TableMap(part("map"), { onTap: (at, event) => session.push({ type: "table", at, scale: map.scale, stamp: stampOf(event) }) });

function drawParts() {
  for (const [name, html] of Object.entries(session.screen.html)) {
    if (html !== drawn.html[name]) document.querySelector(`[data-part=${name}]`).innerHTML = html;
  }
  drawn.html = session.screen.html;
}

function drawMap() {
  part("map").hidden = !showsMap(session);
  map.draw(sceneOf(session));
  const { key, points } = viewOf(session);
  if (key !== drawn.view) map.frame(points, drawn.view !== null);
  drawn.view = key;
}

function drawAlerts() {
  const trouble = session.stalled ? "Not sent yet: no connection. It is kept on this device, and will go by itself." : drawn.offline && "The game cannot be reached, so this screen may be behind.";
  patch(part("alerts"), [trouble, session.alert, drawn.photo].map((text) => text && el("p.pad-alert", {}, text)));
}

function drawTools() {
  if (!part("tools")) return;
  const { screen, mayPlay } = session;
  part("tools").hidden = !mayPlay;
  part("undo").disabled = !screen.undo && !session.draft && !session.queue.length;
  part("redo").disabled = !screen.redo;
  const [mode, label] = SWITCHES[session.mode];
  Object.assign(part("lighter"), { hidden: !mayPlay || !screen.refereed || screen.finished, textContent: label });
  part("lighter").dataset.input = JSON.stringify({ type: "mode", mode });
  part("lighter").setAttribute("aria-label", `${label}: switch to ${mode}`);
}

function draw() {
  drawParts();
  drawTools();
  Object.assign(pad.dataset, { size: drawPanel(part("panel"), session), mode: session.mode, map: showsMap(session), attack: isAttack(session.current), busy: session.busy, version: session.screen.version });
  drawAlerts();
  drawMap();
}

pad.addEventListener("click", (event) => {
  const { input, open, id } = event.target.closest("button")?.dataset ?? {};
  if (input) session.push({ ...JSON.parse(input), stamp: stampOf(event) });
  else if (open) dialogs[open](session, id);
  // After a tap, Enter should finish the roll and not press the same face again.
  if (input && event.detail) part("panel").focus({ preventScroll: true });
});
session.addEventListener("change", draw);
session.addEventListener("card", ({ detail }) => dialogs.card(session, detail.id));
session.addEventListener("crowded", ({ detail }) => map.zoom(3, detail.at));

if (part("tools")) {
  listenToKeys(session);
  keepFormsFresh(session);
  useCamera(session, (text, shownFor) => {
    clearTimeout(drawn.photoTimer);
    drawn.photo = text;
    drawAlerts();
    if (shownFor) drawn.photoTimer = setTimeout(() => drawAlerts((drawn.photo = null)), shownFor);
  });
}
// A message from the page before would push the dice off the screen, so the pad shows it until the first tap.
const messages = [...document.querySelectorAll("main > .notice")];
part("alerts").before(...messages);
pad.addEventListener("click", () => messages.forEach((message) => message.remove()), { once: true });
pad.classList.add("live");
session.run();
follow(pad.dataset.screenUrl, {
  version: () => session.screen.version,
  changed: (screen) => session.catchUp(screen),
  reached(yes) {
    drawn.offline = !yes;
    drawAlerts();
  },
});
// On a short screen the pad takes the room of the tabs as well.
history.scrollRestoration = "manual";
if (!scrollY && !location.hash && pad.getBoundingClientRect().bottom > innerHeight + 1) scrollTo(0, pad.offsetTop);
