import { ShopError } from './errors.js';

const SHIPPING = 490;
const FREE_SHIPPING_FROM = 5000;

export function checkout(cart) {
  if (cart.length === 0) throw new ShopError('The cart is empty.');
  const short = cart.find(({ product, quantity }) => quantity > product.stock);
  if (short) throw new ShopError(`Only ${short.product.stock} of "${short.product.name}" in stock.`);
  const subtotal = cart.reduce((sum, { product, quantity }) => sum + product.cents * quantity, 0);
  const shipping = subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
  return { subtotal, shipping, total: subtotal + shipping };
}
