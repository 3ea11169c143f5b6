import { PRODUCTS } from './catalogue.js';
import { ShopError } from './errors.js';

/** One line for each product. An id that is repeated raises the quantity. */
export function cartOf(ids) {
  return [...new Set(ids)].map((id) => {
    const product = PRODUCTS.find((candidate) => candidate.id === id);
    if (!product) throw new ShopError(`There is no product "${id}".`);
    return { product, quantity: ids.filter((other) => other === id).length };
  });
}
