// What a host asks for and Tumble has not.

/** Throws, naming the host's call or option. */
export function unsupported(what: string, instead = ""): never {
  throw new Error(`Tumble does not support ${what}${instead && `: ${instead}`}`);
}

/** If a call throws, the rest are made before the first error goes on. */
export function callEach<T>(items: Iterable<T>, call: (item: T) => void): void {
  const errors: unknown[] = [];
  for (const item of items) {
    try {
      call(item);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors[0];
}
