// Moves the clock of a page or a worker by some milliseconds. It runs in their own world, before any of their scripts.
function moveClock(offset) {
  // A frame keeps its window when its first real document replaces the empty one.
  const moved = Symbol.for('referee.clock');
  if (globalThis[moved]) return;
  Object.defineProperty(globalThis, moved, { value: true });

  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const RealDate = Date;
  const realNow = Date.now;
  const now = () => realNow() + offset;
  // A proxy keeps the name, the length and the native look of the function.
  const replace = (owner, name, call) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
  };

  replace(RealDate, 'now', now);
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (target, args, subclass) => construct(target, args.length ? args : [now()], subclass),
    apply: () => `${new RealDate(now())}`,
  });
  defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + offset });

  const formats = Intl.DateTimeFormat.prototype;
  const format = getOwnPropertyDescriptor(formats, 'format').get;
  defineProperty(formats, 'format', {
    get() {
      const bound = apply(format, this, []);
      return (date = now()) => bound(date);
    },
  });
  replace(formats, 'formatToParts', (original, self, [date = now()]) => apply(original, self, [date]));

  const { Now, Instant } = globalThis.Temporal ?? {};
  const zoned = zone => Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone ?? Now.timeZoneId());
  replace(Now, 'instant', () => zoned().toInstant());
  replace(Now, 'zonedDateTimeISO', (_, __, [zone]) => zoned(zone));
  for (const part of ['DateTime', 'Date', 'Time']) replace(Now, `plain${part}ISO`, (_, __, [zone]) => zoned(zone)[`toPlain${part}`]());
}
