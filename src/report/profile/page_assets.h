// The style, controls and script of the profile's page.
#pragma once

#include <string_view>

namespace cairn::report::profile {

inline constexpr std::string_view kPageStyle = R"css(
:root { --scalar: #7a5cc7; --vector: #0b8577; --mte2: #1f6fd0; --mte3: #b85c00; --mte1: #b0306e;
        --wait: #d5dae1; --on-work: #fff; }
@media (prefers-color-scheme: dark) {
  :root { --scalar: #b39ddb; --vector: #4dd0bd; --mte2: #64b5f6; --mte3: #ffb74d; --mte1: #f48fb1;
          --wait: #39424d; --on-work: #10141a; }
}
:root { --cube_scalar: var(--scalar); --cube_mte2: var(--mte2); --cube_mte3: var(--mte3); --cube: var(--vector);
        --fixpipe: var(--mte3); }
h2, .subject, .verdict, .detail { overflow-wrap: anywhere; }
h2 small, .subject { color: var(--soft); font-weight: 400; font-size: .9rem; }
h3 { font-size: .95rem; margin: 1.75rem 0 .5rem; }
.verdict { background: var(--panel); border-left: 4px solid var(--good); border-radius: 4px; padding: .75rem 1rem; }
td:last-child { white-space: normal; min-width: 16rem; }
.strips, .lanes { display: grid; grid-template-columns: 7rem minmax(0, 1fr); font-size: .8rem; }
.strips { grid-template-columns: 7rem minmax(0, 1fr) 2.5rem; gap: 3px 0; align-items: center; }
.strips svg { width: 100%; height: 1.75rem; background: var(--panel); }
.scalar, .cube_scalar { fill: var(--scalar); } .vector, .cube { fill: var(--vector); } .mte1 { fill: var(--mte1); }
.mte2, .cube_mte2 { fill: var(--mte2); } .mte3, .cube_mte3, .fixpipe { fill: var(--mte3); } .cores { fill: var(--wait); }
.axis { display: flex; justify-content: space-between; color: var(--soft); }
.controls { display: flex; flex-wrap: wrap; gap: .4rem; margin-bottom: .5rem; }
button, select { font: inherit; font-size: .875rem; color: inherit; background: var(--panel); min-height: 2.5rem;
                 min-width: 2.5rem; padding: 0 .7rem; border: 1px solid var(--rule); border-radius: 4px; cursor: pointer; }
.names { padding-top: 22px; }
.names span { display: flex; align-items: center; height: 36px; line-height: 1.1; }
.view { overflow-x: auto; }
.view canvas { position: sticky; left: 0; display: block; cursor: pointer; }
:focus-visible { outline: 2px solid var(--good); outline-offset: 2px; }
.detail { min-height: 3em; margin: .5rem 0 0; font-size: .875rem; }
.detail code { display: block; color: var(--soft); }
@media (max-width: 34rem) {
  .lanes { grid-template-columns: 4.2rem minmax(0, 1fr); }
  .strips { grid-template-columns: 4.2rem minmax(0, 1fr) 2.3rem; line-height: 1.1; }
  dl { grid-template-columns: 5.5rem 1fr; }
}
)css";

inline constexpr std::string_view kTimelineControls = R"html(
<noscript><p>The timeline needs JavaScript. trace.json has it too.</p></noscript>
<div class="controls"><select aria-label="Core"></select>
<button data-key="+" aria-label="Zoom in">+</button><button data-key="-" aria-label="Zoom out">&minus;</button>
<button data-key="0">Fit</button><button data-key="ArrowLeft" aria-label="Previous span">&larr;</button>
<button data-key="ArrowRight" aria-label="Next span">&rarr;</button></div>
<div class="lanes"><div class="names"></div>
<div class="view" tabindex="0" role="application"
     aria-label="Timeline. The arrow keys choose a span; plus, minus and 0 zoom."><div><canvas></canvas></div></div></div>
<p class="detail" aria-live="polite">Colour is work, and grey is waiting. Tap a span, or use the arrow keys;
+, &minus; and 0 zoom.</p>
)html";

/// It sets only text, never markup. The canvas is as wide as the view, and draws the part that is scrolled to.
inline constexpr std::string_view kPageScript = R"js(
"use strict";
const AXIS_HEIGHT = 22, LANE_HEIGHT = 36, MOST_ZOOM = 4096;
const formatTime = ns => ns >= 1000 ? `${+(ns / 1000).toFixed(3)} us` : `${+ns.toFixed(1)} ns`;
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

class Timeline {
  constructor(root) {
    [this.view, this.canvas, this.detail] = [".view", "canvas", ".detail"].map(name => root.querySelector(name));
    this.names = root.querySelector(".names");
    this.data = JSON.parse(root.querySelector("script").textContent);
    const menu = root.querySelector("select");
    const slowest = this.data.cores.reduce((a, b) => b.end > a.end ? b : a);
    for (const core of this.data.cores) {
      const name = `${core.name}: ${formatTime(core.end)}${core === slowest ? ", slowest" : ""}`;
      menu.add(new Option(name, "", false, core === slowest));
    }
    this.length = Math.max(...this.data.cores.map(core => core.kept));
    this.zoom = 1;
    this.showCore(slowest);
    menu.onchange = () => this.showCore(this.data.cores[menu.selectedIndex]);
    for (const button of root.querySelectorAll("button")) button.onclick = () => this.press(button.dataset.key);
    this.view.onkeydown = event => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) event.preventDefault();
    };
    this.view.onscroll = () => this.draw();
    this.canvas.onclick = event => this.selectNear(Math.floor((event.offsetY - AXIS_HEIGHT) / LANE_HEIGHT),
                                                   (this.view.scrollLeft + event.offsetX) / this.scale);
    new ResizeObserver(() => this.draw()).observe(this.view);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  /** Pixels for a nanosecond. */
  get scale() { return this.view.clientWidth * this.zoom / this.length; }

  showCore(core) {
    this.pipes = core.pipes.map(pipe => pipe.id);
    this.height = AXIS_HEIGHT + this.pipes.length * LANE_HEIGHT;
    this.names.replaceChildren(
        ...core.pipes.map(pipe => Object.assign(document.createElement("span"), {textContent: pipe.title})));
    this.lanes = this.pipes.map(() => []);
    for (let at = 0; at < core.spans.length; at += 3) {
      const label = this.data.labels[core.spans[at]], lane = this.pipes.indexOf(label.pipe), spans = this.lanes[lane];
      spans?.push({...label, lane, start: core.spans[at + 1], length: core.spans[at + 2], order: spans.length});
    }
    this.chosen = null;
    this.draw();
  }

  /** False for a key that means nothing here. */
  press(key) {
    const zoom = {"+": 2 * this.zoom, "=": 2 * this.zoom, "-": this.zoom / 2, "0": 1}[key];
    const along = {ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity}[key];
    const across = {ArrowUp: -1, ArrowDown: 1}[key];
    if (zoom) {
      this.zoomTo(clamp(zoom, 1, MOST_ZOOM));
    } else if (!along && !across) {
      return false;
    } else if (!this.chosen) {
      this.selectNear(this.lanes.findIndex(lane => lane.length), this.view.scrollLeft / this.scale);
    } else if (along) {
      const lane = this.lanes[this.chosen.lane];
      this.select(lane[clamp(this.chosen.order + along, 0, lane.length - 1)]);
    } else {
      let lane = this.chosen.lane + across;
      while (this.lanes[lane]?.length === 0) lane += across;
      this.selectNear(lane, this.chosen.start + this.chosen.length / 2);
    }
    return true;
  }

  zoomTo(zoom) {
    const half = this.view.clientWidth / 2;
    const middle = this.chosen ? this.chosen.start + this.chosen.length / 2 : (this.view.scrollLeft + half) / this.scale;
    this.zoom = zoom;
    this.canvas.parentNode.style.width = `${100 * zoom}%`;
    this.view.scrollLeft = middle * this.scale - half;
    this.draw();
  }

  selectNear(lane, time) {
    const distance = span => Math.max(span.start - time, time - span.start - span.length);
    if (this.lanes[lane]?.length) this.select(this.lanes[lane].reduce((a, b) => distance(b) < distance(a) ? b : a));
  }

  select(span) {
    this.chosen = span;
    const code = document.createElement("code");
    code.textContent = `${span.at}  ${span.text}`;
    this.detail.replaceChildren(
        `${span.pipe}: ${span.name}, ${formatTime(span.length)} from ${formatTime(span.start)} (modelled)`, code);
    const left = span.start * this.scale - this.view.scrollLeft, width = this.view.clientWidth;
    if (left > width || left + span.length * this.scale < 0) this.view.scrollLeft += left - width / 2;
    this.draw();
  }

  draw() {
    const width = this.view.clientWidth, density = devicePixelRatio;
    if (!width) return;
    Object.assign(this.canvas, {width: width * density, height: this.height * density});
    Object.assign(this.canvas.style, {width: `${width}px`, height: `${this.height}px`});
    const style = getComputedStyle(this.view), colour = name => style.getPropertyValue(`--${name}`);
    const pen = this.canvas.getContext("2d");
    pen.scale(density, density);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.drawAxis(pen, colour, width);
    this.lanes.forEach((spans, lane) => {
      // Work is drawn over waiting, where spans are narrower than a pixel.
      for (const waits of [true, false]) {
        const [fill, ink] = waits ? [colour("wait"), colour("ink")] : [colour(this.pipes[lane]), colour("on-work")];
        this.drawSpans(pen, spans.filter(span => span.waits === waits), fill, ink, width);
      }
    });
    if (!this.chosen) return;
    Object.assign(pen, {strokeStyle: colour("ink"), lineWidth: 2});
    pen.strokeRect(...this.boxOf(this.chosen, this.scale, this.view.scrollLeft, width));
  }

  drawAxis(pen, colour, width) {
    const scale = this.scale, left = this.view.scrollLeft, power = 10 ** Math.floor(Math.log10(80 / scale));
    const step = [1, 2, 5, 10].map(factor => factor * power).find(time => time * scale >= 80);
    for (let tick = Math.floor(left / scale / step); tick * step * scale < left + width; ++tick) {
      const x = Math.round(tick * step * scale - left);
      pen.fillStyle = colour("rule");
      pen.fillRect(x, 4, 1, this.height);
      pen.fillStyle = colour("soft");
      pen.fillText(formatTime(tick * step), x + 4, AXIS_HEIGHT / 2);
    }
  }

  drawSpans(pen, spans, fill, ink, width) {
    const scale = this.scale, left = this.view.scrollLeft;
    for (const span of spans) {
      const [x, y, across, down] = this.boxOf(span, scale, left, width);
      if (across <= 0) continue;
      pen.fillStyle = fill;
      pen.fillRect(x, y, across > 3 ? across - 1 : across, down);
      if (across < 24 || pen.measureText(span.name).width + 8 > across) continue;
      pen.fillStyle = ink;
      pen.fillText(span.name, Math.max(x, 0) + 4, y + down / 2);
    }
  }

  /** The visible part of the span. */
  boxOf(span, scale, left, width) {
    const from = Math.max(span.start * scale - left, -2);
    const to = Math.min((span.start + span.length) * scale - left, width + 2);
    return [from, AXIS_HEIGHT + span.lane * LANE_HEIGHT + 4, to - from, LANE_HEIGHT - 8];
  }
}

document.querySelectorAll(".timeline").forEach(root => new Timeline(root));
)js";

}  // namespace cairn::report::profile
