// What this device keeps about a game, and how it reaches the server.

const PATIENCE_MS = 10_000;

/** `get` and `set` for one game. Where the browser allows no storage, things last until the page is left. */
export function memoryFor(game) {
  const known = new Map();
  const place = (name) => `batrep:${game}:${name}`;
  return {
    get(name) {
      try {
        if (!known.has(name)) known.set(name, JSON.parse(localStorage.getItem(place(name))));
      } catch {
        known.set(name, null);
      }
      return known.get(name);
    },
    set(name, value) {
      known.set(name, value);
      try {
        if (value == null) localStorage.removeItem(place(name));
        else localStorage.setItem(place(name), JSON.stringify(value));
      } catch {
        // `known` has it.
      }
    },
  };
}

// crypto.randomUUID needs HTTPS, which a club's network does not have.
export const randomHex = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** The server's JSON answer, a refusal included. It throws only where trying again could help. */
export async function request(url, body, patience = PATIENCE_MS) {
  const json = body && !(body instanceof FormData);
  const answer = await fetch(url, {
    method: body ? "POST" : "GET",
    body: json ? JSON.stringify(body) : body,
    cache: "no-store",
    signal: AbortSignal.timeout(patience),
    headers: {
      Accept: "application/json",
      "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content,
      ...(json && { "Content-Type": "application/json" }),
    },
  });
  if (answer.status > 500 || answer.status === 429) throw new Error(answer.statusText);
  // A proxy's own refusal is a page, not JSON.
  return answer.ok ? answer.json() : answer.json().catch(() => ({ detail: `The server answered ${answer.status}.` }));
}

/** Sends until there is an answer, and calls `failed` each time that there is none. */
export async function persist(send, failed) {
  for (let pause = 500; ; pause = Math.min(pause * 2, 3000)) {
    try {
      return await send();
    } catch {
      failed();
    }
    await new Promise((resume) => {
      setTimeout(resume, pause);
      addEventListener("online", resume, { once: true });
    });
  }
}
