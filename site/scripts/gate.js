// Says why the page cannot start, where its own scripts could not. Old browsers must read this.

(function () {
  var lang = /^fr/.test(navigator.language) ? "fr" : "en";

  function stop(name) {
    if (document.readyState === "loading") {
      // Unlike DOMContentLoaded, this comes before the page's own scripts run.
      document.addEventListener("readystatechange", stop.bind(null, name));
    } else if (!document.querySelector("[data-notice]:not([hidden])")) {
      document.querySelector("[data-notice=" + name + "][lang=" + lang + "]").hidden = false;
    }
  }

  var recent =
    window.WebAssembly &&
    window.Worker &&
    window.DecompressionStream &&
    window.AbortSignal &&
    AbortSignal.any &&
    Element.prototype.checkVisibility &&
    CSS.supports("color", "light-dark(red, red)");
  if (location.protocol === "file:") stop("no_host");
  else if (!recent) stop("too_old");
  window.addEventListener(
    "error",
    function (event) {
      if (event.target.tagName === "SCRIPT") stop("no_scripts");
    },
    true
  );
})();
