/** Looks a key up in a map that keeps only the `limit` most recently used. */
export function remember<Value>(cache: Map<string, Value>, limit: number, key: string, create: () => Value): Value {
  const value = cache.get(key) ?? create();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > limit) cache.delete(cache.keys().next().value as string);
  return value;
}

export type DeviceCaches<Value> = WeakMap<GPUDevice, Map<string, Promise<Value>>>;

/** Like `remember`, with a cache for each device. A promise that rejects is forgotten, so the next call tries again. */
export function rememberOnDevice<Value>(
  caches: DeviceCaches<Value>,
  device: GPUDevice,
  limit: number,
  key: string,
  create: () => Promise<Value>,
): Promise<Value> {
  const cache = caches.get(device) ?? new Map<string, Promise<Value>>();
  caches.set(device, cache);
  return remember(cache, limit, key, () =>
    create().catch((error) => {
      cache.delete(key);
      throw error;
    }),
  );
}
