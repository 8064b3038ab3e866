// Keeps a page in step with its game, by asking whether the version has changed.

// As seldom as still shows a change within two seconds: polls are most of a busy server's work.
const EVERY_MS = 1500;
const PATIENCE_MS = 5000;

/**
 * `url` is the game's `play.version` or `play.screen`, and `version()` the one on show. `changed(answer)` is awaited
 * whenever they differ, and `reached(yes)` is told whether the server answered.
 */
export function follow(url, { version, changed, reached = () => {} }) {
  let timer;
  let looking = false;

  async function look() {
    if (looking || document.hidden) return;
    looking = true;
    clearTimeout(timer);
    try {
      const answer = await fetch(`${url}?seen=${version()}`, {
        headers: { Accept: "application/json" },
        cache: "no-store",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      if (answer.status === 200) await changed(await answer.json());
      reached(answer.ok);
    } catch {
      reached(false);
    }
    looking = false;
    timer = setTimeout(look, EVERY_MS);
  }

  document.addEventListener("visibilitychange", look);
  addEventListener("online", look);
  addEventListener("pageshow", look);
  look();
}
