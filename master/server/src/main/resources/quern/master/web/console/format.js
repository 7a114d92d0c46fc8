const numbers = new Intl.NumberFormat('en');
const times = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });
const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

export const number = (value) => numbers.format(value);
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (fraction) => `${Math.floor(fraction * 100)}%`;
export const ratio = (value) => `${brief(value)}×`;

/** As 2024-05-17 09:30:00, in the browser's time zone. */
export const time = (millis) => times.format(millis);

const brief = (value) => number(Number(value.toFixed(value < 10 ? 1 : 0)));

export function bytes(value) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${brief(value / 1024 ** power)} ${UNITS[power]}`;
}

export function duration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 60) return `${brief(millis / 1000)} s`;
  const pair = (whole, large, small) =>
    `${Math.floor(whole / 60)} ${large}${whole % 60 ? ` ${whole % 60} ${small}` : ''}`;
  return seconds < 3600 ? pair(seconds, 'min', 's') : pair(Math.round(seconds / 60), 'h', 'min');
}

/** Makes visible the characters that could disguise a name: controls and changes of writing direction. */
export const name = (text) =>
  text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const byName = new Intl.Collator('en', { numeric: true }).compare;
