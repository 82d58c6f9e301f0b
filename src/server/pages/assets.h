// The pages' style sheet, script and icon. Nothing else is ever loaded.
#pragma once

#include <string_view>

namespace cairn::server::pages {

inline constexpr std::string_view kIcon = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect x="2" y="22" width="28" height="9" rx="4.5" fill="#8fa3b8"/><rect x="7" y="12" width="20" height="9" rx="4.5" fill="#3f8fd9"/>
<rect x="10" y="3" width="12" height="8" rx="4" fill="#1fae94"/></svg>
)";

inline constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --ink: #1a2330; --soft: #566374; --rule: #e0e5eb; --paper: #f5f7f9; --card: #fff;
        --panel: #eef1f5; --link: #155fb0; --on-link: #fff; --good: #0b6e5b; --good-back: #dcf4ed; --bad: #b3261e;
        --bad-back: #fce8e6; --calm-back: #e1edfb; --compilation: #8fa3b8; --precision: #3f8fd9; --performance: #1fae94; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e9f0; --soft: #9daaba; --rule: #2c3541; --paper: #11161c; --card: #191f27; --panel: #232b35;
          --link: #7db8f5; --on-link: #0d1620; --good: #63d6bd; --good-back: #12352f; --bad: #f5a09a; --bad-back: #43211f;
          --calm-back: #1a2f48; --compilation: #66788c; }
}
* { box-sizing: border-box; }
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
header > div, main, footer { max-width: 78rem; margin: 0 auto; padding: 0 1.25rem; }
header { background: #14202e; }
header > div { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0 2rem; }
header a { color: #c3cfdd; padding: .9rem .8rem; display: inline-block; }
header a[aria-current] { color: #fff; box-shadow: inset 0 -3px var(--performance); }
header .brand { color: #fff; font-weight: 650; font-size: 1.1rem; padding-left: 0; display: flex; gap: .6rem; }
header :focus-visible { outline-color: #fff; outline-offset: -4px; }
main { padding-top: 1.75rem; min-height: 70vh; overflow-wrap: anywhere; }
footer { color: var(--soft); font-size: .8rem; padding-block: 3rem 1.5rem; }
.skip { position: absolute; left: -100rem; background: var(--card); padding: .8rem; }
.skip:focus { left: 0; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
a { color: var(--link); text-decoration: none; }
a:hover, p a, li a { text-decoration: underline; }
h1 { font-size: 1.7rem; line-height: 1.25; margin: 0 0 .6rem; letter-spacing: -.01em; }
h2 { font-size: 1.1rem; margin: 2rem 0 .6rem; }
small, .terms, .key, .trail, dt, label { color: var(--soft); font-size: .85rem; font-weight: 400; letter-spacing: 0; }
h1 small { font-size: 1rem; margin-left: .4rem; }
.terms, .trail { margin: 0 0 .4rem; }
code, pre { font: .82rem/1.5 ui-monospace, monospace; }
pre { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; padding: .8rem 1rem; margin: .5rem 0;
      overflow: auto; max-height: 40rem; }
pre.error, pre.warning { white-space: pre-wrap; }
pre.error { border-left: 4px solid var(--bad); }
summary { cursor: pointer; color: var(--soft); padding: .3rem 0; }

.badge { display: inline-block; vertical-align: .12em; padding: .05rem .55rem; border-radius: 1rem; font-size: .78rem;
         font-weight: 600; letter-spacing: 0; white-space: nowrap; background: var(--panel); color: var(--soft); }
.badge.good { background: var(--good-back); color: var(--good); }
.badge.bad { background: var(--bad-back); color: var(--bad); }
.badge.calm { background: var(--calm-back); color: var(--link); }
.notice, .card, .sheet, .empty, .timeline { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
.notice, .card, .timeline { padding: .9rem 1.1rem; margin: 1rem 0; }
.notice p { margin: 0 0 .5rem; }
.problem { border-left: 4px solid var(--bad); }
.empty { padding: 3rem 1rem; text-align: center; color: var(--soft); }
progress { width: 100%; accent-color: var(--precision); }
.facts { display: flex; flex-wrap: wrap; gap: .5rem 2.25rem; margin: 1rem 0; }
dd { margin: 0; }
.history { list-style: none; padding: 0; margin: 0; font-size: .9rem; }
.history li { border-left: 2px solid var(--rule); padding: .15rem .9rem; }
.history time { color: var(--soft); font-variant-numeric: tabular-nums; margin-right: .6rem; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 2rem; align-items: start; }
.pair h2 { margin-top: 1rem; }
.card h2 { margin-top: 0; }
.card .facts { margin-bottom: 0; }
.letter { background: var(--panel); border-radius: 4px; padding: .1rem .45rem; }

.tabs, .filters, .actions, .pager { display: flex; flex-wrap: wrap; gap: .6rem 1rem; align-items: center; margin: 1rem 0; }
.tabs nav { display: flex; flex-wrap: wrap; background: var(--panel); border-radius: 8px; padding: 3px; }
.tabs a { padding: .45rem .95rem; border-radius: 6px; color: var(--soft); font-weight: 550; }
.tabs a[aria-current] { background: var(--card); color: var(--ink); box-shadow: 0 1px 2px #0003; }
.filters { align-items: end; }
.filters div { flex: 0 1 11rem; min-width: 0; }
.actions { justify-content: space-between; font-size: .9rem; }
.pager { justify-content: center; gap: 2rem; }
label { display: block; }
input, select, button { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--compilation);
                        border-radius: 6px; padding: .4rem .6rem; min-height: 2.5rem; width: 100%; }
button { width: auto; padding-inline: 1.2rem; background: var(--link); border-color: var(--link); color: var(--on-link);
         font-weight: 600; cursor: pointer; }
input[type=checkbox] { width: 1.25rem; height: 1.25rem; min-height: 0; margin: 0; vertical-align: middle; }
.upload { display: grid; gap: .8rem; }

.sheet { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .55rem .75rem; text-align: left; border-top: 1px solid var(--rule); overflow-wrap: break-word; }
thead th { border: 0; color: var(--soft); font-size: .78rem; font-weight: 600; white-space: nowrap; }
tbody th { font-weight: 600; }
tbody tr:hover { background: var(--paper); }
td small, th small { display: block; font-size: .78rem; }
th small a { color: inherit; }
.n { text-align: right; white-space: nowrap; }
.wide { min-width: 18rem; overflow-wrap: anywhere; }
.tasks th:first-child { width: 20rem; }
.tasks th:nth-child(2) { width: 11rem; }
.rank { width: 2.5rem; text-align: right; color: var(--soft); font-weight: 600; }
.entry { min-width: 13rem; overflow-wrap: anywhere; }
.entry > a { font-size: 1rem; }
.pick { text-align: center; }
.date { color: var(--soft); }
.score { min-width: 9rem; width: 17%; }
.score b { font-size: 1.05rem; }
.short { color: var(--bad); font-weight: 600; }
.bar { display: block; width: 100%; height: .45rem; border-radius: 1rem; background: var(--panel); margin-top: .15rem; }
.key i { display: inline-block; width: .7rem; height: .7rem; border-radius: 2px; margin: 0 .3rem 0 .15rem; }
.compilation { fill: var(--compilation); background: var(--compilation); }
.precision { fill: var(--precision); background: var(--precision); }
.performance { fill: var(--performance); background: var(--performance); }

.timeline > div { display: grid; grid-template-columns: 8rem minmax(0, 1fr) 2.8rem; gap: 4px 0; align-items: center;
                  font-size: .8rem; margin-top: .5rem; }
.timeline svg { width: 100%; height: 2rem; background: var(--panel); fill: #7a5cc7; }
.timeline .vector, .timeline .cube { fill: var(--performance); }
.timeline .mte2, .timeline .cube_mte2 { fill: var(--precision); }
.timeline .mte3, .timeline .cube_mte3, .timeline .fixpipe { fill: #d9822b; }
.timeline .mte1 { fill: #c2477f; }
.axis { display: flex; justify-content: space-between; color: var(--soft); }
article { max-width: 66rem; }
article table { display: block; overflow-x: auto; }

@media (max-width: 52rem) {
  header > div, main, footer { padding-inline: .8rem; }
  header .brand { padding-bottom: .2rem; }
  header a { padding-inline: .55rem; }
  h1 { font-size: 1.35rem; }
  h1 small { display: block; margin: 0; }
  .pair { display: block; }
  .filters div { flex: 1 1 40%; }
  .timeline > div { grid-template-columns: 4.5rem minmax(0, 1fr) 2.5rem; line-height: 1.1; }
  .score { min-width: 5.5rem; }
  .versus tr > :is(:nth-child(3), :nth-child(4), :nth-child(6), :nth-child(7)) { display: none; }
  .versus tr > * { padding-inline: .45rem; white-space: normal; min-width: 0; }
  /* Each entry of a ranking becomes a card. */
  .ranking table, .ranking tbody { display: block; }
  .ranking thead { display: none; }
  .ranking tr { display: grid; grid-template-columns: repeat(6, minmax(0, 1fr)); gap: .35rem .5rem; padding: .8rem; }
  .ranking tr + tr { border-top: 1px solid var(--rule); }
  .ranking td, .ranking th { border: 0; padding: 0; text-align: left; width: auto; min-width: 0; grid-column: span 2; }
  .ranking .rank { grid-column: 1; font-size: 1.3rem; line-height: 1.2; }
  .ranking .entry { grid-column: 2 / 6; margin-left: -1rem; }
  .ranking .pick { grid-area: 1 / 6; text-align: right; }
  .ranking .score, .ranking .date { grid-column: 1 / -1; }
  .ranking [data-label]::before { content: attr(data-label); display: block; color: var(--soft); font-size: .75rem; }
}
)css";

/// It follows a submission by fetching its page again, so that the server alone renders.
inline constexpr std::string_view kLiveScript = R"js("use strict";
async function refresh() {
  try {
    const reply = await fetch(location.href);
    if (reply.ok) {
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      if (!fresh.getElementById("live")) return location.reload();
      for (const id of ["live", "history"]) {
        const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
        if (shown.innerHTML !== next.innerHTML) shown.replaceChildren(...next.childNodes);
      }
    }
  } catch {
    // The server may be restarting.
  }
  setTimeout(refresh, document.hidden ? 10000 : 1000);
}
setTimeout(refresh, 500);
)js";

}  // namespace cairn::server::pages
