export const applyDiscount = (cents: number[], rate: number) =>
  Math.round(cents.reduce((sum, one) => sum + one, 0) * (1 - rate));
