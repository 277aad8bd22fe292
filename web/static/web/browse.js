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

  // A new table starts at its left edge, and new panels as the server has them. Put both back as they were.
  let opened = new Map();
  const panels = () => [...document.querySelectorAll(".filters details")];
  const nameOf = (panel) => panel.querySelector("summary").textContent;
  function showSortedColumn() {
    const heading = document.querySelector(".card-table th[aria-sort]"), box = heading?.closest(".scroll");
    if (box) box.scrollLeft += Math.max(0, heading.getBoundingClientRect().right - box.getBoundingClientRect().right);
  }
  document.addEventListener("htmx:beforeSwap", () => (opened = new Map(panels().map((each) => [nameOf(each), each.open]))));
  document.addEventListener("htmx:afterSwap", () => {
    for (const panel of panels()) panel.open ||= opened.get(nameOf(panel)) ?? false;
    showSortedColumn();
  });
  showSortedColumn();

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
