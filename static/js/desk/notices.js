// Tells the annotator about scores that are waiting or were refused.
import { config, outbox } from "./config.js";
import { part, write } from "./page.js";

let shownRefusals = "";

function describe({ scores, kept_scores, flagged, note }) {
  const named = Object.entries(scores ?? kept_scores ?? {}).map(([key, score]) => `${config.categories[key] ?? key} ${score === "cannot_tell" ? "cannot tell" : score}`);
  return [named.join(", "), flagged && "Flagged", note && `Note: ${note}`].filter(Boolean).join(". ");
}

function card(entry) {
  const element = part("refused-entry").content.cloneNode(true);
  const parts = Object.fromEntries([...element.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]));
  const { code, message, saved } = entry.refusal;
  parts.reason.textContent = message;
  parts.text.textContent = entry.text;
  parts.mine.textContent = describe(entry.rating);
  if (saved) {
    Object.assign(parts.theirs, { textContent: `Saved from elsewhere: ${describe(saved)}`, hidden: false });
    parts.retry.textContent = "Save mine instead";
  }
  parts.retry.hidden = code === "locked"; // A lock is for good.
  parts.retry.onclick = () => outbox.sendAgain(entry);
  parts.discard.onclick = () => {
    outbox.discard(entry);
    location.reload();
  };
  return element;
}

function render() {
  const refused = outbox.refused();
  if (JSON.stringify(refused) !== shownRefusals) {
    shownRefusals = JSON.stringify(refused);
    part("refused").replaceChildren(...refused.map(card));
    Object.assign(part("refusals"), { hidden: !refused.length, open: true });
  }
  const { kind, message } = outbox.trouble ?? {};
  part("signed-out").hidden = kind !== "signed-out";
  part("unreachable").hidden = !kind || kind === "signed-out";
  if (kind) write(part("cause"), message || "The server cannot be reached.");
}

export function showNotices() {
  outbox.addEventListener("change", render);
  render();
  outbox.send();
}
