// A photo from the camera, attached to the play as it stood when it was taken.

import { persist, request } from "./device.js";

const PATIENCE_MS = 120_000;
const SHOWN_MS = 4000;

/** `say(text)` tells the player how it is going, and `say(null)` takes that away. */
export function useCamera(session, say) {
  const input = document.getElementById("pad-camera");
  let unsent = 0;
  document.getElementById("pad-photo").addEventListener("click", () => input.click());
  // A photo is too large to keep on the device through a reload.
  addEventListener("beforeunload", (event) => unsent && event.preventDefault());

  input.addEventListener("change", async () => {
    const [photo] = input.files;
    if (!photo) return;
    const form = new FormData();
    form.append("files", photo);
    form.append("utc_offset", -new Date().getTimezoneOffset());
    form.append("round", session.screen.round);
    if (session.screen.in_round) form.append("entry", session.screen.in_round);
    input.value = "";
    unsent += 1;
    say("Sending the photo…");
    const send = () => persist(() => request(session.urls.photosUrl, form, PATIENCE_MS), () => say("The photo has not gone yet. Trying again: keep this page open."));
    let answer = await send();
    if (answer.place === "entry") {
      // That entry has been undone meanwhile.
      form.delete("entry");
      answer = await send();
    }
    unsent -= 1;
    const [{ outcome, message }] = answer.photos ?? [{ outcome: "refused", message: answer.detail }];
    say(outcome === "refused" ? `The photo was not added. ${message}` : "Photo added.", outcome === "refused" ? 3 * SHOWN_MS : SHOWN_MS);
  });
}
