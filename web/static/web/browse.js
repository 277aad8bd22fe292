// Typing can ask for one search twice, and the second answer would replace links under the pointer.
"use strict";

{
  let answered = null;

  document.addEventListener("htmx:beforeRequest", (event) => {
    const typed = event.detail.requestConfig.triggeringEvent?.type === "input";
    if (typed && event.detail.pathInfo.finalRequestPath === answered) event.preventDefault();
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    answered = event.detail.xhr.status === 200 ? event.detail.pathInfo.finalRequestPath : null;
  });

  // A picture that is moved in from a parsed answer loads at once, lazy or not. So it gets its address after.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    detail.serverResponse = detail.serverResponse.replace(/<img src=(?=[^>]* loading="lazy")/g, "<img data-src=");
  });
  document.addEventListener("htmx:afterSwap", () => {
    requestAnimationFrame(() => setTimeout(() => {
      for (const image of document.querySelectorAll("img[data-src]:not([src])")) image.src = image.dataset.src;
    }));
  });
}
