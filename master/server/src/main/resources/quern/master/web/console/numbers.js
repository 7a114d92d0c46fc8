// Each takes items and a function that gives an item's number.

export const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** The item with the largest number, if there is any. */
export const largest = (items, of) => items.reduce((best, item) => (of(item) > of(best) ? item : best), items[0]);

/** The lower of two middle values, so that one outlier among two is still an outlier. Of nothing, 0. */
export function median(items, of) {
  const sorted = new Float64Array(items.map(of)).sort();
  return sorted[(sorted.length - 1) >> 1] ?? 0;
}
