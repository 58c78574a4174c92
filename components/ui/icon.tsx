// The icons are drawn here, because such glyphs differ from font to font and some turn into emoji.
const FILLED = {
  diamond: "M6 .5 11.5 6 6 11.5.5 6z",
  triangle: "M6 1l5.5 10H.5z",
  dot: "M6 1.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  pause: "M2.2 1.5h2.6v9H2.2zM7.2 1.5h2.6v9H7.2z",
};

const STROKED = {
  check: "M2 6.5l2.7 2.7L10 3",
  question: "M3.6 4a2.4 2.4 0 1 1 3.6 2.1C6.4 6.6 6 7 6 7.9M6 10.6v.1",
  turning: "M10.3 7.2A4.4 4.4 0 1 1 9.4 3.2l.9 1M10.5 1.3v3h-3",
  info: "M6 .8a5.2 5.2 0 1 0 0 10.4A5.2 5.2 0 0 0 6 .8zM6 6v2.4M6 3.7v.1",
  clock: "M6 .8a5.2 5.2 0 1 0 0 10.4A5.2 5.2 0 0 0 6 .8zM6 3.3V6l1.8 1.2",
  ring: "M6 2.2a3.8 3.8 0 1 0 0 7.6 3.8 3.8 0 0 0 0-7.6z",
  right: "M4.5 2.5 8 6 4.5 9.5",
  down: "M2.5 4.5 6 8l3.5-3.5",
  up: "M2.5 7.5 6 4l3.5 3.5",
};

const PATHS = { ...FILLED, ...STROKED };

export type IconName = keyof typeof PATHS;

/** An icon always stands beside a word, so it is hidden from screen readers. */
export function Icon({ name }: { name: IconName }) {
  const paint = name in FILLED ? "fill-current" : "fill-none stroke-current stroke-[1.5]";
  return (
    <svg
      aria-hidden
      viewBox="0 0 12 12"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={`size-3 shrink-0 ${paint}`}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
