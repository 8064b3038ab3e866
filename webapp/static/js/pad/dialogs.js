// What is not the question of the moment: notes, a figure's card, other rolls, the way of logging and the game's end.

import { counted, el, present, token } from "./dom.js";
import { bySide, figureButton } from "./figure-panels.js";
import { hasMap } from "./turn.js";

const LINE = 200;
const TEXT = 10_000;
const MODES = [
  ["dice", "Every die", "Each activation, move and roll, refereed."],
  ["attacks", "Attacks alone", "Just their dice, with no turns or moves. Keeps the odds and the luck."],
  ["highlights", "Highlights", "Attacker, target, result."],
];

const dialog = document.getElementById("pad-dialog");

function open(title, ...content) {
  const close = button(".pad-cancel", "×", () => {}, { "aria-label": "Close" });
  const top = el(".pad-title", {}, el(".pad-words", {}, el("h2", { id: "pad-dialog-title" }, title)), close);
  dialog.replaceChildren(el(".stack.tight", {}, top, ...present(content)));
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? close).focus();
}
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** Closes the dialog before it acts, so that a second tap finds nothing to press. */
function button(classes, content, act, attributes = {}) {
  const node = el(`button${classes}`, { type: "button", ...attributes }, content);
  node.addEventListener("click", (event) => {
    dialog.close();
    act(event);
  });
  return node;
}

const field = (label, name, attributes = {}) => el("label", {}, label, el("input", { name, maxlength: LINE, autocomplete: "off", ...attributes }));

const select = (label, name, options) => el("label", {}, label, el("select", { name }, options.map(([value, text]) => el("option", { value }, text))));

/** `submit` is given the fields that are not blank. */
function form(fields, label, submit) {
  const node = el("form.stack.tight", {}, fields, el("button.primary.block", {}, label));
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!dialog.open) return;
    dialog.close();
    submit(Object.fromEntries([...new FormData(node)].filter(([, value]) => value.trim())));
  });
  return node;
}

const anyFigure = (figures) => [["", "Nobody"], ...figures.map((figure) => [figure.id, figure.name])];

/** A text box whose words outlast a closed dialog or a reload. */
function keptText(session, name, label) {
  const box = el("textarea", { name: "text", rows: 3, maxlength: TEXT, required: true, autofocus: true }, session.memory.get(name));
  box.addEventListener("input", () => session.memory.set(name, box.value || null));
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && box.form.requestSubmit());
  return el("label", {}, label, box);
}

export function note(session) {
  open("Note", form(keptText(session, "note", "What should the report remember?"), "Add the note", ({ text }) => {
    if (text) session.push({ type: "note", entry: { do: "note", text } });
    session.memory.set("note", null);
  }));
}

function deed(session, figure) {
  const fields = [keptText(session, "deed", "What it did, such as “leapt the gap”"), select("To whom", "target", anyFigure(session.screen.figures.filter((other) => other.id !== figure.id)))];
  open(`A deed of ${figure.name}`, form(fields, "Log the deed", (given) => {
    if (given.text) session.push({ type: "aside", entry: { do: "deed", figure: figure.id, ...given } });
    session.memory.set("deed", null);
  }));
}

export function card(session, id) {
  const { screen } = session;
  const figure = session.figure(id);
  const aside = (entry, step) => session.push({ type: "aside", entry: { figure: id, ...entry }, step, seen: screen.version });
  const act = (label, entry, step) => button("", label, () => aside(entry, step));
  const because = (label, title, entry, more = []) => button("", label, () => open(title, form([field("Why, if you like", "reason", { autofocus: true }), more], "Log it", (given) => aside({ ...entry, ...given }))));
  const cause = select("Caused by", "by", anyFigure(screen.figures.filter((other) => other.id !== id)));
  const actions = {
    living: () => [
      button("", "Does a deed…", () => deed(session, figure)),
      because("Takes a wound…", `${figure.name} takes a wound`, { do: "adjust", wounds: figure.wounds + 1 }, cause),
      figure.wounds > 0 && act("Heals a wound", { do: "adjust", wounds: figure.wounds - 1 }),
      because(`${screen.killed_word}…`, `${figure.name}: ${screen.killed_word.toLowerCase()}`, { do: "adjust", killed: true }, cause),
      because("Leaves the table…", `${figure.name} leaves`, { do: "leave" }),
      hasMap(session) && [act("Is moved for free", { do: "place" }, "place"), act("Correct the map", { do: "place", fix: true }, "place")],
      session.mode === "dice" && !screen.active && button("", screen.may_activate.includes(id) ? "Activates" : "Activates out of turn", () => session.push({ type: "figure", id })),
    ],
    killed: () => act("Comes back", { do: "adjust", killed: false }),
  }[figure.status] ?? (() => act("Enters the table", { do: "enter" }, hasMap(session) ? "place" : "sent"));
  const state = [
    { killed: screen.killed_word, reserve: "In reserve", left: "Has left the table" }[figure.status],
    figure.limit ? `${figure.wounds} of ${counted(figure.limit, "wound")}` : counted(figure.wounds, "wound"),
    figure.exhausted && "exhausted",
  ];
  open(
    [token(figure), ` ${figure.name}`],
    el("p", {}, [screen.sides[figure.side].name, ...state].filter(Boolean).join(" · ")),
    [figure.stats, figure.rules.join(" · ")].map((text) => text && el("p.hint", {}, text)),
    session.mayPlay && !screen.finished && el(".pad-menu", {}, actions()),
  );
}

function figures(session) {
  const where = { killed: session.screen.killed_word.toLowerCase(), reserve: "in reserve", left: "has left" };
  open("Which figure?", bySide(session, session.screen.figures, (figure) => {
    const node = figureButton(figure, undefined, where[figure.status]);
    node.addEventListener("click", () => card(session, figure.id));
    return node;
  }));
}

export function extras(session) {
  const { effect, where, wounds } = session.current.entry;
  const fields = [
    field("Effect, such as “stunned”", "effect", { value: effect, autofocus: true }),
    field("Where, such as “on the bridge”", "where", { value: where }),
    field("Wounds dealt", "wounds", { type: "number", min: 0, max: 999, value: wounds, placeholder: "1" }),
  ];
  open("More about this attack", form(fields, "Now pick the result", (given) => {
    session.push({ type: "fill", fields: { effect: given.effect, where: given.where, wounds: given.wounds && Number(given.wounds) } });
  }));
}

function otherRoll(session) {
  const number = (label, name, attributes) => field(label, name, { type: "number", min: 1, ...attributes });
  const fields = [
    field("What for, such as “rout test”", "purpose", { required: true, autofocus: true, pattern: ".*\\S.*" }),
    select("Side", "side", session.screen.sides.map((side) => [side.id, side.name])),
    el(".pad-row", {}, number("Dice", "count", { value: 1, max: 200, required: true }), number("Faces", "die", { value: 6, min: 2, max: 1000, required: true }), number("Needs", "need", { max: 1000 })),
    field("What came up. Leave it empty for batrep to roll", "dice", { pattern: "[0-9 ,]*[0-9][0-9 ,]*", placeholder: "3 5", title: "Numbers with spaces between" }),
  ];
  open("Another roll", form(fields, "Log the roll", ({ purpose, side, count, die, need, dice }) => {
    const faces = dice ? { dice: dice.match(/\d+/g).map(Number) } : { roll: true, count: Number(count) };
    session.push({ type: "aside", entry: { do: "roll", purpose, side, die: Number(die), need: need && Number(need), ...faces } });
  }));
}

function finish(session) {
  const { sides } = session.screen;
  const winners = [["", `By the score, ${sides.map((side) => side.score).join("–")}`], ...sides.map((side) => [side.id, side.name]), ["draw", "A draw"], ["none", "Nobody: abandoned"]];
  open("Finish the game now", form([select("Winner", "winner", winners), field("Why, if you like", "reason")], "Finish the game", (given) => {
    session.push({ type: "aside", entry: { do: "finish", ...given } });
  }));
}

export function more(session) {
  const { screen, memory } = session;
  const mode = ([name, label, meaning]) => button(".pad-mode", [el("strong", {}, label), el("span", {}, meaning)], () => session.push({ type: "mode", mode: name }), { "aria-pressed": String(name === session.mode) });
  const flipMap = () => {
    memory.set("listOnly", !memory.get("listOnly") || null);
    session.changed();
  };
  const plainForms = document.getElementById("plain-forms");
  open(
    "More",
    el(
      ".pad-menu",
      {},
      button("", "Deeds, wounds, arrivals", () => figures(session)),
      button("", "Another roll", () => otherRoll(session)),
      !screen.finished && [button("", "End the round", () => session.push({ type: "endRound" })), button("", "Finish the game", () => finish(session))],
      hasMap(session) && button("", memory.get("listOnly") ? "Show the map" : "Hide the map", flipMap),
      button("", "Plain forms", () => {
        plainForms.open = true;
        plainForms.querySelector("summary").focus();
        plainForms.scrollIntoView();
      }),
      [...document.querySelectorAll("#play-links a")].map((link) => link.cloneNode(true)),
    ),
    screen.refereed && !screen.finished && [el("h3.eyebrow", {}, "Way of logging"), MODES.map(mode)],
  );
}
