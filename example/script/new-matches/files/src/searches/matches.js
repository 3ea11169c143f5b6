import { search } from '../catalogue.js';

/** What to save of a search: its query, and the ids that it finds today. */
export function snapshot(query, products) {
  return { query, seen: search(query, products).map(({ id }) => id) };
}

/** Today's matches of a saved search. They are copies, because checkout prices the catalogue's own objects. */
export function matches({ query, seen }, products) {
  return search(query, products).map((product) => ({ ...product, isNew: !seen.includes(product.id) }));
}
