const sum = (amounts: number[]) => amounts.reduce((total, one) => total + one, 0);

export function applyDiscount(items: { cents: number }[], rate: number): number {
  return Math.round(sum(items.map((item) => item.cents)) * (1 - rate));
}
