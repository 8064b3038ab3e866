// The entry being made. Taps join a queue and are taken in order, so none is lost while the server answers,
// and all of it is kept on the device until the server has it.
//
// A draft has a `step` (what the panel asks), the `entry` so far, the server's `question` about it, the `faces` of the
// roll in hand, the `rolled` ones before it, and the version it has `seen`. It is `touched` once it holds something
// that would be a pity to lose, and `settled` while it needs nothing more from the player.

import { withInitials } from "../table-drawing.js";
import { persist, randomHex, request } from "./device.js";

const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;
const KEPT = ["draft", "past", "queue", "sending", "reopen"];

const isDoubleTap = (first, second) => first && second && second.time - first.time < DOUBLE_TAP_MS && Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PIXELS;

export class Session extends EventTarget {
  draft = null;
  past = [];
  queue = [];
  sending = null;
  // The taps that made the latest entry, for an undo to take back only the last of them.
  reopen = null;
  alert = null;
  // The first digit of a face that may have two.
  typed = null;
  stalled = false;
  busy = false;
  #taking = null;
  // The tap that last logged an entry or changed the question. Its double would be taken for something else.
  #decisiveTap = null;

  constructor({ screen, urls, memory, inputs }) {
    super();
    Object.assign(this, { urls, memory, inputs }, urls.sendUrl && memory.get("session"));
    this.show(screen);
  }

  /** `dice`, `attacks` or `highlights`. Between the last two the device may choose; until it does, it follows the game. */
  get mode() {
    if (this.screen.detail === "dice") return "dice";
    return this.screen.refereed && (this.memory.get("mode") ?? this.screen.lighter) === "attacks" ? "attacks" : "highlights";
  }

  get mayPlay() {
    return Boolean(this.urls.sendUrl) && !this.screen.sealed;
  }

  /** The draft, or else the one that the game itself calls for. */
  get current() {
    if (!this.mayPlay) return null;
    if (this.draft) return this.draft;
    const { prompt, may_activate: due, activations, legal } = this.screen;
    if (prompt) return this.#fresh({ step: "roll", ...prompt, prompted: true });
    if (due.length !== 1 || legal.includes("end_round")) return null;
    return this.#fresh({ step: "roll", entry: { do: "activate", figure: due[0] }, question: activations[due[0]], prompted: true });
  }

  get overtaken() {
    return Boolean(this.draft) && !this.sending && this.draft.seen < this.screen.last_change;
  }

  figure(id) {
    return this.figures.get(id) ?? { id, name: id, side: 0 };
  }

  push(input) {
    this.typed = null;
    if (input.type === "undo" && this.queue.at(-1)?.type === "die") this.queue.pop();
    // With no answer from the server the screen is behind, and only dice and notes can be meant for what follows.
    else if (!this.stalled || ["die", "done", "note"].includes(input.type)) this.queue.push(input);
    this.run();
  }

  async run() {
    if (this.busy) return this.changed();
    this.busy = true;
    try {
      while (this.sending || this.queue.length) {
        if (this.sending) await this.#deliver();
        else this.#take(this.queue.shift());
      }
    } finally {
      this.busy = false;
      this.changed();
    }
  }

  changed() {
    const unsent = this.draft || this.sending || this.reopen;
    if (this.urls.sendUrl) this.memory.set("session", unsent ? Object.fromEntries(KEPT.map((name) => [name, this[name]])) : null);
    this.dispatchEvent(new Event("change"));
  }

  /** Catches up with the other phone. Taps in the queue were meant for this screen, so it waits for them. */
  catchUp(screen) {
    // An entry of our own may have been answered while this was on its way.
    if (this.busy || screen.version <= this.screen.version) return;
    this.show(screen);
    this.changed();
  }

  show(screen) {
    this.screen = { ...screen, figures: withInitials(screen.figures) };
    this.figures = new Map(this.screen.figures.map((figure) => [figure.id, figure]));
    if (this.overtaken && !this.draft.touched) this.drop();
  }

  begin(draft) {
    this.past.push(this.draft);
    this.draft = this.#fresh(draft);
  }

  edit(changes) {
    const draft = { ...this.current, ...changes };
    this.past.push(this.draft);
    this.draft = draft;
  }

  /** Forgets the draft, and goes back to the one that it interrupted. */
  drop() {
    const { draft = null, past = [] } = this.draft?.interrupted ?? {};
    Object.assign(this, { draft, past });
  }

  /** Accepts what has changed since the draft was begun. */
  rebase() {
    for (const draft of [this.draft, ...this.past]) if (draft) draft.seen = this.screen.version;
  }

  /** Sends the draft, to be logged if it is complete. With `only_ask` it never is. */
  send(options = {}) {
    const { entry, seen, after } = this.draft;
    if (!options.only_ask) Object.assign(this.draft, { settled: true, touched: true });
    this.draft.refused = null;
    if (this.overtaken) return;
    const mix = entry.roll && !this.memory.get("mixed") ? randomHex() : undefined;
    this.post("draft", { entry, seen, after, mix, ...options });
  }

  post(kind, body) {
    this.sending = { kind, body: { ...body, key: randomHex() }, stamp: this.#taking?.stamp };
  }

  #fresh(draft) {
    return { faces: [], rolled: [], seen: this.screen.version, ...draft };
  }

  /** Changes when other controls come under the finger. */
  get #asking() {
    const { step, entry } = this.current ?? {};
    return [this.mode, step, entry?.do, entry?.figure, entry?.target].join();
  }

  #take(input) {
    if (input.type !== "note" && isDoubleTap(this.#decisiveTap, input.stamp)) return;
    const before = this.#asking;
    this.alert = null;
    this.#taking = input;
    this.inputs[input.type]?.(this, input);
    this.#decisiveTap = before === this.#asking ? null : input.stamp;
  }

  async #deliver() {
    const { kind, body, stamp } = this.sending;
    this.changed();
    const answer = await persist(async () => {
      const given = await request(this.urls.sendUrl, body);
      return given.code === "overtaken" ? { ...given, latest: await request(this.urls.screenUrl) } : given;
    }, () => {
      this.stalled = true;
      this.changed();
    });
    this.stalled = false;
    this.sending = null;
    if (answer.question) this.#asked(answer.question);
    else if (answer.screen) this.#logged(kind, body, answer.screen, stamp);
    else this.#refused(kind, body, answer);
  }

  #asked(question) {
    // A special rule may just have made the roll smaller.
    const faces = this.draft.faces.slice(0, question.roll?.owners.length || Math.max(0, (question.roll?.count ?? 0) - 1));
    this.draft = { ...this.draft, step: "roll", question, faces, settled: false };
  }

  #logged(kind, body, screen, stamp) {
    const { draft, past, reopen } = this;
    if (body.mix) this.memory.set("mixed", true);
    if (kind === "note") return this.show(screen);
    this.#decisiveTap = stamp;
    const reopens = body.entry.do === "strike" && reopen?.number === body.entry.entry;
    this.reopen = kind === "draft" && !draft.interrupted ? { number: screen.version, past } : null;
    this.drop();
    if (reopens) Object.assign(this, { draft: reopen.past.pop() ?? null, past: reopen.past });
    if (body.entry.do === "strike" && !this.draft) this.alert = `Taken back: ${this.screen.undo_text}`;
    const upToDate = reopens || this.draft?.seen >= this.screen.last_change;
    this.screen = screen;
    if (upToDate) this.rebase();
    this.show(screen);
    if (kind === "draft" && draft.next) this.queue.unshift(draft.next);
  }

  #refused(kind, body, { code, detail, overridable, latest }) {
    if (kind === "note") {
      this.memory.set("note", body.entry.text);
      this.alert = `The note was not logged. ${detail} Its text is still under Note.`;
      return;
    }
    this.queue = this.queue.filter((input) => input.type === "note");
    if (kind !== "draft") this.alert = latest ? "The other screen changed the game first, so that was not applied." : detail;
    if (latest?.figures) this.show(latest);
    if (kind === "draft" && this.draft && !this.overtaken) this.draft = { ...this.draft, refused: { code, detail, overridable } };
  }
}
