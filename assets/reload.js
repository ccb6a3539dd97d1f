// Hands this tab's work to the same tab after a reload. The server keeps the work, and the tab only its key.

const SLOT = "dscorelab-tab";
const RESEND_MS = 2000;

export default function ({ data, setTriggerValue }) {
  const before = window.dscorelabTab;
  const handover = (window.dscorelabHandover ??= {});
  window.dscorelabTab = data;
  handover.send = setTriggerValue;
  if (!before) return handOver(handover, keptThroughReload());
  // After a long time offline the page is the same, but the server has begun afresh.
  if (before.key !== data.key) handOver(handover, before);
}

// Until the server confirms it, since a message can be lost among others on a fresh connection.
// Ever more slowly, because each one makes a busy server begin the page again.
function handOver(handover, earlier, wait = RESEND_MS) {
  clearTimeout(handover.timer);
  if (!earlier || window.dscorelabTab.took_over === earlier.key) return;
  handover.send("returned", earlier);
  handover.timer = setTimeout(() => handOver(handover, earlier, 2 * wait), wait);
}

// The key is stored only while the page is away, because a duplicated tab gets a copy of the storage.
function keptThroughReload() {
  addEventListener("pagehide", () => sessionStorage.setItem(SLOT, JSON.stringify(window.dscorelabTab)));
  addEventListener("pageshow", () => sessionStorage.removeItem(SLOT));
  const earlier = JSON.parse(sessionStorage.getItem(SLOT));
  sessionStorage.removeItem(SLOT);
  return earlier;
}
