// Digits enter dice, and a few keys stand for the buttons that are used most.

import { note } from "./dialogs.js";

const SHORTCUTS = { Backspace: "undo", u: "undo", y: "redo", r: "roll", Escape: "cancel" };

/** A face of two digits waits for its second, or for Enter or Space. */
function digit(session, key) {
  const sides = (!session.current?.settled && session.current?.question?.roll?.die) || 9;
  const typed = (session.typed ?? "") + key;
  const waits = Number(typed) * 10 <= sides && typed.length < String(sides).length;
  session.typed = waits ? typed : null;
  if (waits) session.changed();
  else session.push({ type: "die", face: Number(typed) });
}

export function listenToKeys(session) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const elsewhere = target.closest("input, textarea, select, dialog, #plain-forms");
    if (elsewhere || event.defaultPrevented || event.repeat || event.altKey || !session.mayPlay) return;
    const { typed } = session;
    if (event.ctrlKey || event.metaKey) {
      if (key.toLowerCase() !== "z") return;
      session.push({ type: event.shiftKey ? "redo" : "undo" });
    } else if (/^[0-9]$/.test(key)) {
      digit(session, key);
    } else if (typed && ["Enter", " ", "Backspace", "Escape"].includes(key)) {
      session.typed = null;
      if (key === "Enter" || key === " ") session.push({ type: "die", face: Number(typed) });
      else session.changed();
    } else if (key === "Enter" && !target.closest("a, button, summary")) {
      session.push({ type: "done" });
    } else if (key === "n") {
      note(session);
    } else if (Object.hasOwn(SHORTCUTS, key)) {
      session.push({ type: SHORTCUTS[key] });
    } else {
      return;
    }
    event.preventDefault();
  });
}
