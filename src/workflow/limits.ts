export const MAX_UNITS = 20_000;
