// The audit's pages: times in the reader's own zone, a random word to stir the dice, and keeping up with the game.

import { follow } from "./follow.js";

function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time[datetime]")) {
    const moment = new Date(time.dateTime);
    const today = moment.toDateString() === new Date().toDateString();
    time.textContent = moment.toLocaleString("en-GB", { dateStyle: today ? undefined : "medium", timeStyle: "short" });
  }
}

/** Swaps in each part marked `data-live` whose mark differs on a fresh copy of the page. Returns that copy's version. */
async function refreshed() {
  const answer = await fetch(location.href, { cache: "no-store" });
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const newer = fresh.getElementById(part.id);
    if (!newer || newer.dataset.live === part.dataset.live) continue;
    for (const typed of part.querySelectorAll("textarea[id]")) {
      const again = fresh.getElementById(typed.id);
      if (again) again.textContent = typed.value;
    }
    showLocalTimes(newer);
    part.replaceWith(newer);
  }
  return fresh.querySelector("[data-follow]")?.dataset.version;
}

showLocalTimes(document);

for (const field of document.querySelectorAll("input[data-random]")) {
  field.value = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const game = document.querySelector("[data-follow]")?.dataset;
if (game && document.querySelector("[data-live]")) {
  follow(game.follow, {
    version: () => game.version,
    changed: async (latest) => {
      game.version = (await refreshed()) ?? latest.version;
    },
  });
}
