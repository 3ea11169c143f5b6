/** A mistake by the shopper, as opposed to a bug. */
export class ShopError extends Error {}
