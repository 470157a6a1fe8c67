// The board, with the players and whatever lies beside it.

import { Board } from "../board.js";
import { fill, html, minutesAndSeconds, redraw } from "../dom.js";
import { playerName } from "./session.js";

const TALL = 0.75; // a board narrower than this leaves room at its side, even on a phone

export class Table {
  constructor(node, game, onTap) {
    const { scene } = game;
    const beside = scene.parts.filter((part) => !scene.board.includes(part.zone));
    this.node = node;
    this.main = new Board(scene, { label: "The board", zones: scene.board, onTap });
    this.asides = beside.map(({ zone }) => new Board(scene, { label: zone, zones: [zone], onTap }));
    this.boards = [this.main, ...this.asides];
    this.players = game.seats.map(() => html("div.player"));
    this.figures = this.asides.map((board) =>
      html("figure.aside", {}, board.node, html("figcaption", {}, board.parts[0].zone)),
    );
    this.rail = html("div.rail");
    this.tall = this.main.aspect < TALL && game.seats.length === 2;
    node.classList.toggle("tall", this.tall);
    node.style.setProperty("--aspect", this.main.aspect);
    const main = html("div.main", {}, this.main.node);
    fill(node, this.tall ? [main, this.rail] : [this.rail, main]);
  }

  /** Puts each of two players at the end where their pieces began. */
  face(flipped, firstSeatIsFar) {
    for (const board of this.boards) board.flip(flipped);
    const [first, ...others] = this.players;
    const order = [first, ...this.figures, ...others];
    fill(this.rail, this.tall && flipped === firstSeatIsFar ? order.reverse() : order);
  }

  /** @param {View} view */
  show(view, marks) {
    const offers = view.subjects.find((subject) => subject.name === view.chosen)?.offers ?? [];
    const previewed = offers.find((offer) => offer.action === view.previewed);
    const spin = offers.some((offer) => offer.spin) ? (previewed?.spin ?? 0) : null;
    for (const board of this.boards) {
      board.show(view.layout, view.quarter_turns);
      board.mark(marks, spin);
    }
    const entering = view.subjects.some(({ cells }) => cells[0] && !this.main.spot(cells[0]));
    this.node.classList.toggle("entering", entering && view.camera === "off");
    for (const [seat, player] of view.players.entries()) this.#showPlayer(view, player, seat);
  }

  /** `now` is on the box's clock. @param {View} view */
  showClocks(view, now) {
    view.players.forEach((player, seat) => {
      const clock = this.players[seat].querySelector(".clock");
      const running = view.stage === "playing" && seat === view.seat && view.recent.length;
      const left = player.seconds_left - (running ? Math.max(0, now - view.turn_began) : 0);
      clock?.replaceChildren(minutesAndSeconds(left));
      clock?.classList.toggle("out", left <= 0);
    });
  }

  /** @param {View} view @param {Player} player */
  #showPlayer(view, player, seat) {
    const on = view.stage !== "set_up" && view.seats.includes(seat);
    const pips = seat === view.seat ? view.actions_left : 0;
    const scored = view.players.some((one) => one.wins);
    const notes = [
      player.name && player.seat,
      player.level && `Computer ${player.level}`,
      scored && `${player.wins} ${player.wins === 1 ? "win" : "wins"}`,
    ];
    this.players[seat].classList.toggle("on", on);
    redraw(this.players[seat], [player, pips, scored], () => [
      html("span.token", { style: { background: player.colour } }),
      html("b", { title: playerName(player) }, playerName(player)),
      notes.filter(Boolean).map((note) => html("small", {}, note)),
      player.seconds_left !== null && html("span.clock", { role: "timer" }),
      this.tall &&
        html(
          "span.pips",
          { "aria-hidden": true },
          Array.from({ length: pips }, () => html("i")),
        ),
    ]);
  }
}
