export const MAX_UNITS = 20_000;
export const MAX_CHECKS = 100;
