// An event's deadline is shown, and typed, in the browser's own time zone.
"use strict";

for (const time of document.querySelectorAll("time[data-local]")) {
  const parts = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", parts);
}

{
  const { zone, deadline } = document.getElementById("event-form")?.elements ?? {};
  if (zone && !zone.value) {
    zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const moment = new Date(`${deadline.defaultValue}Z`);
    if (deadline.defaultValue) deadline.value = new Date(moment - moment.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
  }
  if (zone) document.getElementById("id_deadline_helptext").textContent = `In your time zone, ${zone.value}.`;
}
