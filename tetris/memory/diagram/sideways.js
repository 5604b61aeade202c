// A diagram that is wider than its window scrolls to the columns that change, under labels that stay.
// The stepper and the site both use this. sideways.css has its styles.
class Sideways {
  static #SLACK = 0.071; // of a lane: its own margin, which may be cut off
  #view; #cue;
  #lanes = { count: 0, busy: [], labels: 0, pitch: 1 };
  keepsSecret = false; // the cue must not say which columns change

  // `view` scrolls. It holds the diagram, and then an empty SVG for the labels. `cue` tells what is out of sight.
  constructor(view, cue) {
    this.#view = view;
    this.#cue = cue;
    view.addEventListener("scroll", () => this.tell());
  }

  // Of the diagram that is now in the view: how many lanes it has, which are `busy`, and its sizes.
  take(lanes) {
    const [diagram, pinned] = this.#view.children, { y, width, height } = diagram.viewBox.baseVal, { labels } = this.#lanes = lanes;
    const paper = document.createElementNS(pinned.namespaceURI, "path");
    paper.setAttribute("d", `M-20 -2000H${labels - 11}V0H${labels - 0.6}V2000H-20z`);
    pinned.replaceChildren(paper, ...[...diagram.querySelectorAll(".end, .start")].map((label) => label.cloneNode(true)));
    pinned.setAttribute("viewBox", `0 ${y} ${labels} ${height}`);
    pinned.style.width = `${100 * labels / width}%`;
  }

  // Shows the main busy lane, and with it as many of the others as can be.
  aim(mayStay) {
    const { busy } = this.#lanes, now = this.#inView();
    const shown = (view) => busy.filter((lane) => !Sideways.#side(lane, view));
    const score = (view) => (shown(view).includes(busy[0]) ? shown(view).length : 0);
    let best = mayStay ? now : { ...now, first: 0 };
    for (let first = 0; first <= busy[0]; first++) {
      if (score({ ...now, first }) > score(best)) best = { ...now, first };
    }
    this.#view.scrollLeft = best.first * now.pitch;
    this.tell();
  }

  tell() {
    const { count, busy } = this.#lanes, view = this.#inView();
    const words = (side) => {
      const changed = this.keepsSecret ? 0 : busy.filter((lane) => Sideways.#side(lane, view) === side).length;
      return changed ? `${changed} changed` : "more";
    };
    const signs = [];
    if (count && Sideways.#side(0, view) < 0) signs.push(`← ${words(-1)}`);
    if (count && Sideways.#side(count - 1, view) > 0) signs.push(`${words(1)} →`);
    this.#cue.textContent = signs.join(" · ");
    this.#view.classList.toggle("scrolled", view.first > 0);
  }

  // Which lanes fit beside the labels: the first, which may be a fraction, and how many.
  #inView() {
    const view = this.#view, scale = view.firstElementChild.getScreenCTM()?.a || 1;
    const pitch = this.#lanes.pitch * scale, room = view.clientWidth - this.#lanes.labels * scale;
    return { pitch, first: view.scrollLeft / pitch, room: room / pitch };
  }

  // -1 if a lane is out of sight on the left, 1 if on the right, and else 0.
  static #side(lane, { first, room }) {
    if (lane < first - Sideways.#SLACK) return -1;
    return Number(lane + 1 > first + room + Sideways.#SLACK);
  }
}
