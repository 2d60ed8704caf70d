/** The CSS of the HTML page. */

/**
 * The series colours are Okabe and Ito's, which colour-blind readers can tell apart. No state is shown by
 * colour alone.
 */
const THEME = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --ink: #1b1f24; --soft: #565e69; --rule: #d9dde3;
  --link: #005a8f; --good: #00664a; --bad: #a63c00; --warn: #7a5200; --blue: #0072b2; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #14171b; --panel: #1e2329; --ink: #e8eaed; --soft: #a5adb8; --rule: #363d46;
    --link: #7cc4ee; --good: #55d0a8; --bad: #ff9d66; --warn: #f0c060; --blue: #3d9bd6; }
}
.s0 { background: var(--blue) } .s1 { background: #e69f00 } .s2 { background: #cc79a7 } .s3 { background: #009e73 }
.s4 { background: #9aa1ab } .s5 { background: #f0e442 } .s6 { background: #d55e00 } .s7 { background: #56b4e9 }
`;

const PAGE = `
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 16px/1.55 system-ui, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif; }
main { max-width: 60rem; margin: auto; padding: 3rem 1.25rem }
h1 { font-size: 1.9rem; line-height: 1.2; margin: 0 0 1.25rem }
h2 { font-size: 1.35rem; margin: 2rem 0 .9rem }
h3 { font-size: 1rem; margin: 1.75rem 0 .5rem }
section > h2 { margin-top: 3rem; padding-top: 1.25rem; border-top: 1px solid var(--rule) }
a { color: var(--link) }
code { font: .88em ui-monospace, Menlo, Consolas, monospace }
ul { padding-left: 1.25rem }
summary { cursor: pointer }
footer { margin-top: 1.5rem }
footer summary { margin-top: 1rem } footer h2 { display: inline; font-size: 1rem } footer li { margin: .3rem 0 }
.outcome { font-weight: 700; margin: 0 0 .4rem } .pass { color: var(--good) } .fail { color: var(--bad) } .unknown { color: var(--warn) }
.headlines { font-size: 1.12rem } .headlines li { margin: .45rem 0 }
.headlines:has(li:only-child) { list-style: none; padding: 0 }
.warnings { list-style: none; padding: .4rem 1rem; border-left: 4px solid #e69f00; background: var(--panel) }
.warnings li { margin: .3rem 0 } .warnings li::before { content: "Warning: "; font-weight: 700 }
.pinned { background: var(--panel); border-radius: 8px; padding: 1rem 1.25rem; margin-top: 1.75rem; font-size: .88rem }
.pinned h2 { font-size: .95rem; margin: 0 0 .5rem; padding: 0; border: 0 }
dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: .2rem 1.25rem; margin: 0 }
dt { color: var(--soft) } dd { margin: 0 }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .6rem; margin-top: .6rem }
.figure { background: var(--panel); border-radius: 8px; padding: .7rem .9rem }
.figure summary { display: block; position: relative }
.figure summary::-webkit-details-marker { display: none }
.figure summary::after { content: "method"; position: absolute; right: 0; bottom: .2rem; font-size: .75rem; color: var(--link) }
.figure[open] summary::after { content: "close" }
.figure .label { display: block; font-size: .86rem; color: var(--soft) }
.figure b { font-size: 1.5rem; line-height: 1.3 } .figure small { color: var(--soft); white-space: nowrap }
.figure.none b { font-weight: 400; font-size: 1.1rem; color: var(--soft) }
.figure p { font-size: .85rem; margin: .5rem 0 0 }
.fold { margin-top: .7rem } .fold > summary { font-size: .88rem; color: var(--link) }
/* A shadow shows that a table goes on to the right. The cover scrolls with the table, and hides it at the end. */
.scroll { overflow-x: auto; margin-top: .4rem; background: linear-gradient(var(--page), var(--page)) right / 1.25rem 100% no-repeat local,
  linear-gradient(to left, #8888, transparent) right / 1rem 100% no-repeat }
table { border-collapse: collapse; min-width: 100%; font-size: .88rem; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .35rem 1rem .35rem 0; border-bottom: 1px solid var(--rule); white-space: nowrap }
th { color: var(--soft); font-weight: 600; white-space: normal; overflow-wrap: normal; vertical-align: bottom }
th:last-child, td:last-child { padding-right: 0 }
.number { text-align: right } .long { white-space: normal; min-width: 16rem }
.rest, .caption { color: var(--soft); font-size: .8rem; margin: .4rem 0 0 } .caption { text-align: center; margin: 0 }
.finding { margin-top: .9rem; padding: .1rem 0 .1rem .9rem; border-left: 4px solid var(--rule); font-size: .92rem }
.finding .level { font-weight: 700; text-transform: capitalize } .finding .meaning { display: block; color: var(--soft) }
.finding.error { border-color: #d55e00 } .finding.warning { border-color: #e69f00 } .finding ul { margin: .4rem 0 }
`;

const OVERVIEW = `
.command { margin: 0 0 .2rem; font-size: .8rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; color: var(--soft) }
h1:has(+ .window) { margin-bottom: .25rem } .window { margin: 0 0 1.5rem; color: var(--soft) }
.key-figures { list-style: none; padding: 0; display: grid; grid-template-columns: repeat(3, 1fr); gap: .75rem; print-color-adjust: exact }
.key-figures:has(li:nth-child(4):last-child) { grid-template-columns: repeat(4, 1fr) }
.key-figures li { display: flex; flex-direction: column; min-width: 0; background: var(--panel); border-radius: 10px; padding: .85rem 1rem }
.key-figures .label, .cautions { font-size: .88rem; color: var(--soft) } .key-figures .amount { flex: 1 }
.key-figures b { font-size: 1.8rem; line-height: 1.3 } .key-figures small { color: var(--soft) } .amount small { white-space: nowrap }
.spark { display: flex; gap: 2px; height: 2.4rem; margin: .5rem 0 .2rem; border-bottom: 1px solid var(--rule) } .spark + small { font-size: .75rem }
.spark span { flex: 1; max-width: 2rem; display: flex; align-items: end } .spark i { width: 100%; border-radius: 2px 2px 0 0 }
.steps { margin-bottom: 2.5rem } .steps > h2 { margin-top: 2.25rem; padding: 0; border: 0 }
.steps ol { list-style: none; padding: 0; margin: 0; counter-reset: step }
.steps li { position: relative; counter-increment: step; padding: .9rem 1rem 1rem 3.2rem; margin-bottom: .6rem; border: 1px solid var(--rule); border-radius: 10px }
.steps li::before { content: counter(step); position: absolute; left: 1rem; width: 1.5rem; border-radius: 50%; font-size: .85rem; font-weight: 700;
  line-height: 1.5rem; text-align: center; background: var(--link); color: var(--page); print-color-adjust: exact }
.steps h3 { margin: 0; font-size: 1.05rem } .steps p { margin: .25rem 0 } .steps .effect { color: var(--soft); font-size: .92rem }
.steps code { display: block; margin-top: .55rem; padding: .5rem .7rem; border-radius: 6px; background: var(--panel); user-select: all }
.steps code span { display: inline-block; max-width: 100%; vertical-align: top }
.section { border-top: 1px solid var(--rule) } .section[open] { padding-bottom: 2rem }
.section > summary { display: grid; grid-template-columns: 14rem 1fr 1rem; gap: 0 1rem; align-items: baseline; padding: .75rem 0 }
.section > summary::-webkit-details-marker { display: none } .section > summary h2 { margin: 0; font-size: 1rem; color: var(--link) }
.section > summary::after { content: "+"; font-size: 1.2rem; line-height: 1; color: var(--soft) } .section[open] > summary::after { content: "−" }
`;

const CHARTS = `
.chart { font-size: .8rem; font-variant-numeric: tabular-nums; print-color-adjust: exact }
.chart i { display: block; font-style: normal }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1rem; margin-bottom: .6rem; color: var(--soft) }
.legend span { display: flex; align-items: center; gap: .35rem } .legend i { width: .8rem; height: .8rem; border-radius: 2px }
.plot { position: relative; height: 13rem; margin: 1.9rem 1.25rem 1.9rem 3rem; color: var(--soft); white-space: nowrap }
.plot > * { position: absolute }
.plot .y { left: 0; right: 0; border-top: 1px solid var(--rule) }
.plot .y span { position: absolute; right: 100%; padding-right: .45rem; transform: translateY(-50%) }
.plot .x { top: 100%; padding-top: .3rem; transform: translateX(-50%) }
.columns { inset: 0; display: flex }
.columns span { flex: 1; min-width: 0; display: flex; flex-direction: column-reverse; align-items: center }
.columns i { width: 76%; max-width: 5rem; min-height: 1px; flex: none } .columns.dense i { width: 100% }
.trends { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: .5rem 1.5rem } .trends.wide { display: block }
.trends > div { break-inside: avoid } .trends p { margin: .4rem 0 0; font-size: .86rem } .trends code { color: var(--soft) }
.trends .plot { height: 6.5rem; margin-top: .9rem; margin-left: 3.5rem } .trends .columns i { min-height: 2px }
.chart .partial, .spark .partial { background: repeating-linear-gradient(135deg, #e69f00 0 2px, transparent 2px 5px); box-shadow: inset 0 0 0 1px #e69f00 }
.chart i.absent { width: 5px; max-width: 100%; height: 5px; border: 1px solid var(--soft); border-radius: 50% }
.bucket { bottom: 0; min-height: 2px; border-inline: 1px solid var(--page) }
.bucket span { position: absolute; bottom: 100%; left: 50%; transform: translateX(-50%); color: var(--ink) }
.marker { top: -1.5rem; bottom: 0; border-left: 2px dashed var(--ink); padding-left: .4rem; color: var(--ink); font-weight: 600 }
.plot svg { width: 100%; height: 100%; overflow: visible }
.plot path { fill: none; stroke: #e69f00; stroke-width: 2; vector-effect: non-scaling-stroke }
.plot .line0 { stroke: var(--blue) } .plot .point { width: 8px; height: 8px; border-radius: 50%; transform: translate(-50%, 50%) }
.chart .dot { width: 8px; height: 8px; border: 1.5px solid var(--soft); border-radius: 50% } .plot .dot { transform: translate(-50%, 50%) }
.chart .dot.marked { background: var(--blue); border-color: var(--blue) } .legend .stroke { height: 2px; background: #e69f00 }
.rows { display: grid; grid-template-columns: fit-content(38%) 1fr auto; gap: .35rem .75rem; align-items: center; font-size: .86rem }
.track { display: flex; min-width: 0 } .track i { height: 1.1rem; min-width: 2px } .track .lost { background: var(--panel); min-width: 0 }
.rows .note { text-align: right; white-space: nowrap }
.strips .rows { grid-template-columns: fit-content(38%) auto auto; justify-content: start }
.strips .track { flex-wrap: wrap; gap: 3px } .track .cell { width: 1.1rem }
.is-yes { background: var(--blue); border-radius: 50% !important } .is-no { background: #e69f00; border-radius: 2px }
.is-unknown { border: 1.5px dashed var(--soft); border-radius: 2px }
.pairs .rows { row-gap: 0 } .pairs .track i { height: .8rem } .pairs .gap { grid-column: 1 / -1; height: .7rem }
`;

const SMALL_AND_PRINT = `
@media screen and (max-width: 36rem) {
  main { padding: 1.5rem 1rem } h1 { font-size: 1.45rem } .headlines { font-size: 1rem }
  dl { display: block } dd { margin-bottom: .4rem }
  .figures { grid-template-columns: 1fr 1fr } .figure[open] { grid-column: 1 / -1 } .figure b { font-size: 1.25rem }
  .figure small { display: block } .figure summary::after { content: "ⓘ" }
  .trends .x:nth-last-child(even) { display: none }
  .key-figures, .key-figures:has(li:nth-child(4):last-child) { grid-template-columns: 1fr 1fr; gap: .5rem } .key-figures li { padding: .7rem .75rem }
  .key-figures b { font-size: 1.45rem } .key-figures .amount small { display: block }
  .steps li { padding: .8rem } .steps li::before { left: .8rem } .steps h3 { padding-left: 2rem }
  .section > summary { grid-template-columns: 1fr 1rem } .section > summary span { order: 3; grid-column: 1 / -1; font-size: .92rem }
  .chart { font-size: .72rem } .plot { height: 10rem; margin-left: 2.6rem } .spare { display: none }
}
@media print {
  main { max-width: none; padding: 0 } .fold:not([open]), .figure summary::after { display: none }
  .figures { grid-template-columns: repeat(3, 1fr) } .figure, .pinned { border: 1px solid var(--rule) }
  .figure, .chart, tr, .finding > summary { break-inside: avoid } h2, h3 { break-after: avoid }
  .section::details-content, footer details::details-content { content-visibility: visible } .section > summary::after { display: none }
  .key-figures li, .steps li { break-inside: avoid } .section > summary { break-after: avoid }
  .scroll { overflow: visible } td { white-space: normal }
}
`;

export const STYLES = THEME + PAGE + OVERVIEW + CHARTS + SMALL_AND_PRINT;
