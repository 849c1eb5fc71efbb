// A comparison as text, and as one static page with a chart.

import { type Comparison, type Estimate, type Figures, KEYS, LABELS, type Measure } from "./comparison.ts";

type Table = string[][];

const COLOURS = { a: "#0b6bcb", b: "#c25e00" };
const BAR = { left: 10, width: 400 };

const rounded = (value: number): string => String(Number(value.toFixed(Math.abs(value) < 100 ? 1 : 0)));
const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function worded({ isShare }: Measure, { mean, interval, median }: Estimate & { median?: number }): string {
  const show = (value: number): string => (isShare ? `${Math.round(100 * value)}%` : rounded(value));
  const range = interval ? ` (${interval.map(show).join(" to ")})` : "";
  return `${show(mean)}${range}${isShare || median === undefined ? "" : `, median ${show(median)}`}`;
}

function tablesOf({ names, measures, scenarios }: Comparison): Table[] {
  const shown = KEYS.filter((key) => measures.some(({ name }) => name === LABELS[key]));
  const cell = (figures: Figures, key: keyof Figures): string =>
    figures[key] === undefined ? "-" : rounded(figures[key]);
  return [
    [
      ["Mean (95% interval)", "Pairs", `A: ${names[0]}`, `B: ${names[1]}`, "A minus B"],
      ...measures.map((each) => [
        each.name,
        String(each.pairs),
        ...[each.a, each.b, each.difference].map((estimate) => worded(each, estimate)),
      ]),
    ],
    [
      ["A / B", ...shown.map((key) => LABELS[key])],
      ...scenarios.map(({ scenario, a, b }) => [scenario, ...shown.map((key) => `${cell(a, key)} / ${cell(b, key)}`)]),
    ],
  ];
}

const leftOut = ({ unpaired, ownCounts }: Comparison): string[] => [
  ...(unpaired.length > 0 ? [`Left out, since only one side ran them: ${unpaired.join(", ")}`] : []),
  ...(ownCounts > 0 ? [`Runs whose tool calls are the agent's own count: ${ownCounts}`] : []),
];

export function comparisonText(comparison: Comparison): string {
  const tables = tablesOf(comparison).map((rows) => {
    const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    return rows
      .map((row) =>
        row
          .map((cell, column) => cell.padEnd(width(column)))
          .join("  ")
          .trimEnd(),
      )
      .join("\n");
  });
  return [...tables, ...leftOut(comparison)].join("\n\n");
}

export function comparisonPage(comparison: Comparison): string {
  const { names, measures } = comparison;
  const table = (rows: Table): string => {
    const cells = (row: string[], tag: string): string =>
      row.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join("");
    return `<table>${rows.map((row, index) => `<tr>${cells(row, index === 0 ? "th" : "td")}</tr>`).join("\n")}</table>`;
  };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${escaped(names.join(" and "))}</title>
<style>
body { font: 15px system-ui, sans-serif; margin: 2rem auto; max-width: 64rem }
table { border-collapse: collapse; margin: 2rem 0 }
th, td { border-bottom: 1px solid #ddd; padding: .3rem .8rem; text-align: left }
</style>
<h1><span style="color: ${COLOURS.a}">${escaped(names[0])}</span> and <span style="color: ${COLOURS.b}">${escaped(names[1])}</span></h1>
<p>Bars are means over the scenarios that both sides ran, and lines are 95% intervals.</p>
<svg role="img" aria-label="The first table as bars" width="760" height="${measures.length * 76}">
${measures.map(bars).join("\n")}
</svg>
${tablesOf(comparison).map(table).join("\n")}
${leftOut(comparison)
  .map((line) => `<p>${escaped(line)}</p>`)
  .join("\n")}
</html>
`;
}

function bars(measure: Measure, row: number): string {
  const ends = [measure.a, measure.b].map(({ mean, interval }) => interval?.[1] ?? mean);
  const most = measure.isShare ? 1 : Math.max(...ends) || 1;
  const length = (value: number): number => Math.round((BAR.width * value) / most);
  const bar = (side: "a" | "b", y: number): string => {
    const { mean, interval: [low, high] = [mean, mean] } = measure[side];
    return (
      `<rect y="${y}" width="${length(mean)}" height="18" fill="${COLOURS[side]}"/>` +
      `<path d="M${length(low)} ${y + 4}v10m0-5H${length(high)}m0-5v10" stroke="black" fill="none"/>` +
      `<text x="${BAR.width + 12}" y="${y + 14}">${worded(measure, measure[side])}</text>`
    );
  };
  const title = `<text y="16" font-weight="bold">${measure.name}</text>`;
  return `<g transform="translate(${BAR.left} ${row * 76})">${title}${bar("a", 24)}${bar("b", 46)}</g>`;
}
