export interface Order {
  total: number | null;
  customer: { name: string };
}

export async function loadOrder(): Promise<Order> {
  const response = await fetch('/order.json');
  return response.json();
}

export function formatTotal(order: Order): string {
  return order.total!.toFixed(2); // bug: null-total
}
