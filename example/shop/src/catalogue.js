export const PRODUCTS = [
  { id: 'green-tea', name: 'Green tea', cents: 650, stock: 40 },
  { id: 'black-tea', name: 'Black tea', cents: 550, stock: 25 },
  { id: 'teapot', name: 'Cast iron teapot', cents: 4200, stock: 3 },
  { id: 'mug', name: 'Stoneware mug', cents: 1200, stock: 12 },
  { id: 'grinder', name: 'Coffee grinder', cents: 5900, stock: 0 },
];

/** The products in stock whose name holds every word of the query, cheapest first. */
export function search(query, products = PRODUCTS) {
  const words = query.toLowerCase().split(/\s+/);
  return products
    .filter(({ name, stock }) => stock > 0 && words.every((word) => name.toLowerCase().includes(word)))
    .sort((a, b) => a.cents - b.cents);
}
