export async function runOperator(): Promise<void> {}
