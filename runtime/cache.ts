/** Looks a key up in a map that keeps only the `limit` most recently used. */
export function remember<Value>(cache: Map<string, Value>, limit: number, key: string, create: () => Value): Value {
  const value = cache.get(key) ?? create();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > limit) cache.delete(cache.keys().next().value as string);
  return value;
}
