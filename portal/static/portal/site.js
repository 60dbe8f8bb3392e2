// Every page works without this file.

// htmx shows nothing when a request fails, which would look like a tap that was ignored.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}

// A late search must not redraw a result that has been tapped: htmx loses the reply to a button that has gone.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.matches("#found:has(.htmx-request)")) detail.shouldSwap = false;
});

// Each reply redraws the held skills, and htmx forgets a queued request whose button has gone. So their section's
// parent, which stays, sends it.
document.addEventListener("htmx:confirm", (event) => {
  const { elt, path } = event.detail;
  if (!elt.matches("#held button")) return;
  event.preventDefault();
  htmx.ajax("POST", path, { source: elt.closest("#held").parentElement, values: { [elt.name]: elt.value } });
});

// A double click sends a form once.
const lastSent = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - lastSent.get(event.target) < 2000) event.preventDefault();
  else lastSent.set(event.target, event.timeStamp);
});
