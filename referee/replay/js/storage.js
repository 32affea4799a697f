// Saves and restores what an origin stores, in the form of Playwright's storageState({indexedDB: true}).

const outcomeOf = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

const ARRAY_TYPES = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};
const NAMED_VALUES = new Map([['undefined', undefined], ['null', null], ['NaN', NaN], ['Infinity', Infinity], ['-Infinity', -Infinity], ['-0', -0]]);

const bytesOf = base64 => Uint8Array.from(atob(base64), char => char.charCodeAt(0)).buffer;
const base64Of = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));

// Each value that JSON cannot hold is an object whose one key names its kind.
function decodeStored(value, earlier = new Map()) {
  if (typeof value !== 'object' || value === null) return value;
  if ('ref' in value) return earlier.get(value.ref);
  if ('v' in value) return NAMED_VALUES.get(value.v);
  if ('d' in value) return new Date(value.d);
  if ('bi' in value) return BigInt(value.bi);
  if ('r' in value) return new RegExp(value.r.p, value.r.f);
  if ('ta' in value) return new ARRAY_TYPES[value.ta.k](bytesOf(value.ta.b));
  if ('ab' in value) return bytesOf(value.ab.b);
  if (!('a' in value || 'o' in value)) throw new Obstacle('invalid', `holds an IndexedDB value of the unknown kind "${Object.keys(value)[0]}"`);
  const container = value.a ? [] : {};
  earlier.set(value.id, container);
  for (const [key, item] of value.a?.entries() ?? value.o.map(({ k, v }) => [k, v])) container[key] = decodeStored(item, earlier);
  return container;
}

// A value with no such form, such as a key that cannot be exported, becomes an empty object. The site then refuses the session.
function encodeStored(value, earlier = new Map()) {
  const [name] = [...NAMED_VALUES].find(([, named]) => Object.is(named, value)) ?? [];
  if (name) return { v: name };
  if (typeof value === 'bigint') return { bi: `${value}` };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: base64Of(new Uint8Array(value)) } };
  const k = Object.keys(ARRAY_TYPES).find(kind => value instanceof ARRAY_TYPES[kind]);
  if (k) return { ta: { k, b: base64Of(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
  if (earlier.has(value)) return { ref: earlier.get(value) };
  const id = earlier.size + 1;
  earlier.set(value, id);
  if (Array.isArray(value)) return { id, a: value.map(item => encodeStored(item, earlier)) };
  return { id, o: Object.entries(value).map(([key, item]) => ({ k: key, v: encodeStored(item, earlier) })) };
}

async function restoreDatabase({ name, version, stores = [] }) {
  const opening = indexedDB.open(name, version);
  let fault;
  opening.onupgradeneeded = () => {
    try {
      stores.forEach(store => fillStore(opening.result, store));
    } catch (thrown) {
      fault = thrown;
    }
  };
  (await outcomeOf(opening)).close();
  if (fault) throw fault;
}

function fillStore(database, { name, keyPath, keyPathArray, autoIncrement, indexes = [], records = [] }) {
  const store = database.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const { key, keyEncoded, value, valueEncoded } of records) {
    store.put(value ?? decodeStored(valueEncoded), store.keyPath === null ? key ?? decodeStored(keyEncoded) : undefined);
  }
}

const keyPathOf = ({ keyPath }) => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined });

async function saveDatabase({ name, version }) {
  const database = await outcomeOf(indexedDB.open(name));
  const stores = await Promise.all([...database.objectStoreNames].map(async storeName => {
    const store = database.transaction(storeName).objectStore(storeName);
    const indexes = [...store.indexNames].map(indexName => store.index(indexName))
      .map(index => ({ name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
    const [keys, values] = await Promise.all([outcomeOf(store.getAllKeys()), outcomeOf(store.getAll())]);
    const records = keys.map((key, i) => ({ keyEncoded: encodeStored(key), valueEncoded: encodeStored(values[i]) }));
    return { name: storeName, ...keyPathOf(store), autoIncrement: store.autoIncrement, indexes, records };
  }));
  database.close();
  return { name, version, stores };
}

const itemsOf = storage => Object.entries(storage).map(([name, value]) => ({ name, value }));

async function saveStorage() {
  // A sandboxed frame has no storage.
  if (origin === 'null') return {};
  const databases = await Promise.all((await indexedDB.databases()).map(saveDatabase));
  return {
    lasting: { origin, localStorage: itemsOf(localStorage), indexedDB: databases },
    session: { origin, localStorage: itemsOf(sessionStorage) },
  };
}

// The short items of web storage, among which a token may be that the steps have had the site hand out.
function storedItems() {
  const shortEnough = ({ value }) => value.length < 10_000;
  try {
    return [localStorage, sessionStorage].flatMap(itemsOf).filter(shortEnough).slice(0, 200)
      .map(({ name, value }) => ({ name: name.toWellFormed(), value: value.toWellFormed() }));
  } catch {
    // An error page or a sandboxed one has no storage.
    return [];
  }
}

const storageCommands = {
  storedItems,
  saveStorage,
  async restoreStorage(_, { storage }) {
    for (const { name, value } of storage.localStorage ?? []) localStorage.setItem(name, value);
    for (const database of storage.indexedDB ?? []) await restoreDatabase(database);
  },
  restoreSessionStorage: (_, { storage }) => storage.localStorage.forEach(({ name, value }) => sessionStorage.setItem(name, value)),
  // A database is told by its size, which is enough to see that a login has written to it.
  async loginPage() {
    const { lasting, session } = await saveStorage();
    const items = [...lasting?.localStorage ?? [], ...session?.localStorage ?? []].map(({ name, value }) => `${name}=${value}`);
    const databases = (lasting?.indexedDB ?? []).map(database => `${database.name} ${JSON.stringify(database).length}`);
    return { text: (document.body?.innerText ?? '').slice(0, 20000).toWellFormed(), stored: [...items, ...databases].map(item => item.toWellFormed()) };
  },
};
