// A job's page: say each new stage to screen readers, and go on to the result when there is one.
"use strict";

document.addEventListener("htmx:afterSwap", () => {
  const status = document.getElementById("job-status");
  const stage = document.querySelector("[data-stage]").textContent.trim();
  if (status.textContent !== stage) status.textContent = stage;
  // In place of this page, or Back would come here and be sent on again.
  const result = document.getElementById("job-result");
  if (result) location.replace(result.href);
});
