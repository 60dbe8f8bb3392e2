// A form is sent once, and Back to an Add form finds the record that it made.
{
  const key = `${Date.now()}${Math.random()}`;
  let sentAt = -Infinity;
  const form = document.currentScript.closest("form");
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 5000) return event.preventDefault();
    sentAt = event.timeStamp;
    if (!form.elements._key) return;
    form.elements._key.value = key;
    const address = new URL(location);
    address.searchParams.set("_key", key);
    history.replaceState(null, "", address);
  });
}
