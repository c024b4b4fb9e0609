() => {
  let touched = null;
  const front = () => document.querySelector(".sheet") ?? document.querySelector(".page");
  const scroller = () => front().querySelector("main");
  const farthest = () => scroller().scrollHeight - scroller().clientHeight;
  const textOf = (node, part) => node.querySelector(part)?.textContent ?? "";

  for (const kind of ["click", "contextmenu"]) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      const widget = event.target.closest("[data-place]");
      touched = widget && Number(widget.dataset.place);
    });
  }
  // The focus moves only by `draw`, so the page cannot come to differ from the shell.
  document.addEventListener("mousedown", (event) => event.preventDefault());

  function described(node) {
    const box = node.getBoundingClientRect();
    const frame = (node.closest("main") ?? document.body).getBoundingClientRect();
    const field = node.querySelector("textarea");
    return {
      role: node.dataset.role,
      label: textOf(node, ".label"),
      value: field?.value ?? [textOf(node, ".value"), textOf(node, ".aside")].filter(Boolean).join(" · "),
      bounds: [box.left, Math.max(box.top, frame.top), box.right, Math.min(box.bottom, frame.bottom)].map(Math.round),
      hint: field?.placeholder ?? "",
      has_menu: node.hasAttribute("aria-haspopup"),
      is_focused: field === document.activeElement,
    };
  }

  window.phone = {
    draw(html, scrolled) {
      document.body.innerHTML = html;
      scroller().scrollTop = scrolled;
      document.querySelector("[data-focused]")?.focus({ preventScroll: true });
    },
    scrolled: () => Math.round(scroller().scrollTop),
    takeTouched() {
      const place = touched;
      touched = null;
      return place;
    },
    aim(distance) {
      const box = scroller().getBoundingClientRect();
      const to = Math.max(0, Math.min(phone.scrolled() + distance, farthest()));
      // At the edge, clear of any field that would scroll instead.
      return to === phone.scrolled() ? null : { to, x: box.left + 4, y: (box.top + box.bottom) / 2 };
    },
    sight: (sliver) => ({
      app: document.querySelector(".screen").dataset.app,
      title: textOf(front(), "h1"),
      elements: [...front().querySelectorAll("[data-role]"), ...document.querySelectorAll(".toast")]
        .map(described)
        .filter(({ bounds }) => bounds[3] - bounds[1] >= sliver),
      scrolled: phone.scrolled(),
      has_more_below: phone.scrolled() < farthest() - 1,
    }),
  };
}
