// The one question that the pad is asking. Each panel is { title, hint, figure, action, body, foot, size }.

import { attackHint, factChips, otherAttack, resultPanel } from "./attack-panels.js";
import { countChoices, earlierRolls, faces, needLine, offers, ownerSlots, shownRoll, tray } from "./dice-panel.js";
import { capital, el, marker, patch, tap, token } from "./dom.js";
import { actionPanel, farPanel, initiativeOrder, pickPanel, placePanel, targetPanel } from "./figure-panels.js";
import { roundPanel } from "./round-panel.js";
import { actor, hasDice, isAttack, isChoosingAction } from "./turn.js";

function heading(session) {
  const { entry } = session.current;
  const figure = actor(session);
  if (isAttack(session.current)) return { figure, title: `${figure?.name} → ${session.figure(entry.target).name}` };
  return figure ? { figure, title: figure.name } : { title: `Round ${session.screen.round}: ${entry.do.replace("_", "-")}` };
}

function rollPanel(session) {
  const { current: draft } = session;
  const { question, entry } = draft;
  const { roll } = shownRoll(draft);
  const attack = isAttack(draft);
  const top = { ...heading(session), hint: attack ? attackHint(session) : actor(session)?.stats, action: attack && otherAttack(session) };
  const breaches = question?.breaches.map((breach) => el("p.pad-breach", {}, breach));
  if (question && !roll) {
    const declines = question.offers.some((offer) => offer.rerolls);
    const offered = { offers: question.offers.filter((offer) => !declines || offer.rerolls) };
    return { ...top, body: [earlierRolls(draft), breaches, offers(session, offered)], foot: tap(".primary.large.block", { type: "done" }, declines ? "Keep the dice" : "Log it") };
  }
  if (draft.step === "count") return { ...top, action: null, hint: "How many dice should batrep roll?", foot: countChoices(roll) };
  // Before the first answer there are faces all the same, for a quick player to start on.
  const foot = [tray(session), faces((roll ?? session.screen.prompt?.question.roll)?.die ?? 6)];
  if (roll?.owners.length) return { ...top, hint: `One D${roll.die} each${roll.why ? `, ${roll.why}` : "."}`, size: roll.owners.length > 4 && "full", body: [offers(session, question), ownerSlots(draft)], foot };
  const roller = attack && roll?.figure === entry.target ? `${session.figure(roll.figure).name}: ` : "";
  return {
    ...top,
    size: [false, "roomy", "tall"][[question?.offers, breaches].filter((list) => list?.length).length],
    body: [
      roll && needLine(roll, roller, Boolean(session.screen.active)),
      breaches,
      draft.rolled.length > (draft.settled ? 1 : 0) ? earlierRolls(draft) : factChips(session),
      offers(session, question),
      entry.do === "activate" && initiativeOrder(session),
    ],
    foot,
  };
}

function refusedPanel(session) {
  const { refused: { code, detail, overridable }, question, entry } = session.current;
  const mapWasWrong = {
    out_of_range: question?.facts?.range && ["It was in range", { inches: question.facts.range.reach }],
    not_touching: ["They were touching", { touching: true }],
  }[code];
  const worthRetrying = ["bad_csrf_token", "unauthorized", "internal_server_error", undefined].includes(code);
  return {
    title: overridable ? "That is against the rules" : "That was not logged",
    body: [el("p.pad-breach.large", { role: "alert" }, detail), (entry.text ?? entry.reason) && el("p.hint", {}, `You wrote: ${entry.text ?? entry.reason}`)],
    foot: [
      mapWasWrong && tap(".primary.block", { type: "finish", fields: mapWasWrong[1] }, `${mapWasWrong[0]}: the map is out`),
      el(".pad-row", {}, tap("", { type: "undo" }, "Go back"), overridable && tap("", { type: "insist" }, "Record it anyway"), worthRetrying && tap("", { type: "finish" }, "Try again")),
    ],
  };
}

/** The other phone's play came first. Nothing of the draft is applied until the player has seen what changed. */
function overtakenPanel(session) {
  const { draft, screen } = session;
  const entered = [...draft.rolled.flatMap((roll) => roll.faces), ...draft.faces].filter(Boolean);
  return {
    title: "The other screen got there first",
    hint: entered.length ? `Your dice are kept, and not logged: ${entered.join(" ")}` : "Yours is kept, and not logged.",
    body: el("ul.pad-changes", { role: "alert" }, screen.changes.filter((change) => change.number > draft.seen).map((change) => el("li", {}, change.text))),
    foot: el(".pad-row", {}, tap(".primary", { type: "cancel" }, "Drop mine"), tap("", { type: "carryOn" }, "Carry on with mine")),
  };
}

const finalScore = (side, index) => el(".pad-final", {}, marker(index), el("span.pad-name", {}, side.name), el("span.score", {}, String(side.score)));

function standingPanel(session) {
  const { screen, urls } = session;
  return {
    figure: !screen.finished && actor(session),
    title: screen.status,
    hint: screen.sealed ? "This game is sealed." : screen.finished ? "The game is over." : "You are watching. This page follows the game.",
    body: screen.finished ? screen.sides.map(finalScore) : initiativeOrder(session),
    foot: [
      document.getElementById("rematch") && el("button.block", { form: "rematch" }, "Rematch"),
      el(`a.button.block.${screen.finished ? "primary.large" : ""}`, { href: urls.reportUrl }, screen.finished ? "Read the report" : "Read the report so far"),
    ],
  };
}

function panelOf(session) {
  const { current: draft, screen } = session;
  if (!session.mayPlay || (screen.finished && !draft)) return standingPanel(session);
  if (!draft) return pickPanel(session);
  if (session.overtaken) return overtakenPanel(session);
  if (draft.refused) return refusedPanel(session);
  if (isChoosingAction(session) && screen.active) return actionPanel(session);
  const panel = { roll: rollPanel, count: rollPanel, target: targetPanel, result: resultPanel, far: farPanel, place: placePanel, round: roundPanel }[draft.step];
  if (panel && (!draft.settled || hasDice(draft) || draft.entry.roll)) return panel(session);
  // After a move the next tap is often the die that ends the activation, so the faces stay.
  const roll = screen.active && draft.step === "sent" && screen.prompt.question.roll;
  return { figure: actor(session), title: actor(session)?.name ?? capital(draft.entry.do.replace("_", " ")), hint: "Logging…", foot: roll && [tray(session), faces(roll.die)] };
}

export function drawPanel(element, session) {
  const { title, hint, figure, action, body, foot, size } = panelOf(session);
  const { draft } = session;
  const cancels = draft && !session.overtaken && (!draft.prompted || hasDice(draft));
  const asked = () => [...element.querySelectorAll("h2, .pad-body .pad-need")].map((each) => each.textContent).join();
  const [focused, askedBefore] = [element.contains(document.activeElement), asked()];
  patch(element, [
    el(
      ".pad-title",
      {},
      figure && token(figure),
      el(".pad-words", { "aria-live": "polite" }, el("h2", { id: "pad-question" }, title), hint && el("p.hint", {}, hint)),
      action,
      cancels && tap(".pad-cancel", { type: "cancel" }, "×", { "aria-label": "Cancel" }),
    ),
    el(".pad-body", {}, body),
    el(".pad-foot", {}, foot),
  ]);
  const scroller = element.querySelector(".pad-body");
  if (asked() !== askedBefore) scroller.scrollTop = 0;
  scroller.querySelector(".pad-slots [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  if (focused && !element.contains(document.activeElement)) element.focus({ preventScroll: true });
  return size || "";
}
