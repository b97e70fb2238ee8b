import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from "chart.js";
import { useEffect, useRef } from "react";

import { useTheme } from "../app/theme";

Chart.register(BarController, BarElement, CategoryScale, Legend, LinearScale, Tooltip);

export const seriesColours = 7;

export interface Bars {
  /** One for each bar. Nothing is merged or skipped. */
  labels: string[];
  /** They are stacked. */
  series: { name: string; values: number[]; isFaint?: boolean }[];
  xTitle: string;
  yTitle: string;
  tick: (value: number) => string;
  exactly: (value: number) => string;
  /** Where a click on a bar leads. */
  addressOf?: (index: number) => string | undefined;
}

function draw(canvas: HTMLCanvasElement, bars: Bars): Chart {
  const style = getComputedStyle(canvas);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const titled = (text: string) => ({ display: true, text, color: colour("dim") });
  const isDense = bars.labels.length > 100;
  return new Chart(canvas, {
    type: "bar",
    data: {
      labels: bars.labels,
      datasets: bars.series.map(({ name, values, isFaint }, at) => ({
        label: name,
        data: values,
        backgroundColor: colour(isFaint ? "line" : `series-${at % seriesColours}`),
        categoryPercentage: 1,
        barPercentage: isDense ? 1 : 0.8,
        maxBarThickness: 56,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          stacked: true,
          title: titled(bars.xTitle),
          grid: { display: false },
          ticks: { color: colour("dim"), maxRotation: 0, autoSkipPadding: 24, sampleSize: 20 },
        },
        y: {
          stacked: true,
          title: titled(bars.yTitle),
          grid: { color: colour("line") },
          ticks: { color: colour("dim"), maxTicksLimit: 6, callback: (value) => bars.tick(Number(value)) },
        },
      },
      plugins: {
        legend: { position: "bottom", labels: { color: colour("text"), boxWidth: 12 } },
        tooltip: {
          filter: ({ raw }) => raw !== 0,
          callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${bars.exactly(Number(raw))}` },
        },
      },
      onClick: (_, [bar]) => {
        const to = bar && bars.addressOf?.(bar.index);
        if (to) location.hash = to;
      },
    },
  });
}

/** `bars` must be memoised. Put its figures in a table too, for those who cannot see or point. */
export function BarChart({ label, bars }: { label: string; bars: Bars }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  useEffect(() => {
    const chart = canvas.current && draw(canvas.current, bars);
    return () => chart?.destroy();
  }, [bars, theme]);
  return (
    <div className="chart">
      <canvas ref={canvas} role="img" aria-label={`${label}: ${bars.labels.length} bars`} />
    </div>
  );
}
