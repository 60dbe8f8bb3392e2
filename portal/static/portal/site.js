// Every page works without this file.

// htmx shows nothing when a request fails, which would look like a tap that was ignored.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  // The toast advises a reload, which would cost a draft its text.
  document.addEventListener(failure, ({ target }) => (document.getElementById("offline").hidden = target.id === "draft"));
}

// The skill editor's moves are sent in turn, each with the form as the last reply left it. htmx's own queue forgets a
// move whose button has been redrawn.
const pendingMoves = new Set();
let lastMove = Promise.resolve();
document.addEventListener("htmx:confirm", (event) => {
  const { elt: button, path, verb } = event.detail;
  if (verb !== "post" || !button.matches("#editor button")) return;
  event.preventDefault();
  const move = `${button.name}=${button.value}`;
  if (pendingMoves.has(move)) return;
  pendingMoves.add(move);
  button.classList.add("htmx-request");
  const send = () => {
    const values = { ...Object.fromEntries(new FormData(document.getElementById("editor"))), [button.name]: button.value };
    return htmx.ajax("POST", path, { source: "#main", swap: "none", values });
  };
  const done = () => {
    pendingMoves.delete(move);
    button.classList.remove("htmx-request");
  };
  lastMove = lastMove.then(send).then(done, done);
});

// Leaving the page would drop the moves that are still to be sent.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !pendingMoves.size || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  link.classList.add("htmx-request");
  while (pendingMoves.size) await lastMove;
  link.classList.remove("htmx-request");
  location.assign(link.href);
});

// A reply can come between the two halves of a double click, and put Undo, or another job, under the pointer.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
let pointerType = "";
let lastPress = null;
document.addEventListener("pointerdown", (event) => (pointerType = event.pointerType));
document.addEventListener("click", (event) => {
  // Not every browser counts a finger's taps in `detail`.
  const isSecondTap = lastPress && event.detail && pointerType === "touch"
    && event.timeStamp - lastPress.timeStamp < DOUBLE_TAP.milliseconds
    && Math.hypot(event.clientX - lastPress.clientX, event.clientY - lastPress.clientY) < DOUBLE_TAP.pixels;
  if (lastPress && (event.detail > 1 || isSecondTap)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastPress = event.target.closest("button") ? event : null;
  }
}, { capture: true });

// Pressing Enter twice sends a form once.
const lastSent = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - lastSent.get(event.target) < 2000) event.preventDefault();
  else lastSent.set(event.target, event.timeStamp);
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => lastSent.delete(form)));
