// Stops a flood of console lines or errors where it begins. The browser queues every line for us without limit, and a
// loop that logs would bury it, with all the attempts in it. Like tracker.js, this runs in the page's own world.
(() => {
  const MOST = 3000;
  const LONGEST = 4000;
  const { apply } = Reflect;
  const { slice } = String.prototype;
  const { preventDefault } = Event.prototype;

  // Errors have a quota of their own, so that chatter cannot crowd out a fault.
  const chatter = ['log', 'info', 'debug', 'warn', 'trace', 'dir', 'dirxml', 'table', 'count', 'timeLog', 'timeEnd', 'group', 'groupCollapsed', 'groupEnd', 'clear'];
  for (const names of [chatter, ['error', 'assert']]) {
    let left = MOST;
    for (const name of names) {
      console[name] = new Proxy(console[name], {
        __proto__: null,
        apply(original, self, args) {
          if ((name === 'assert' && args[0]) || left-- <= 0) return;
          for (let i = 0; i < args.length; i++) if (typeof args[i] === 'string') args[i] = apply(slice, args[i], [0, LONGEST]);
          apply(original, self, args);
        },
      });
    }
  }

  // An error cannot be shortened, so a long one counts as many. The page's own listeners still hear them all.
  let reportable = MOST;
  function ration(event) {
    if (reportable-- <= 0) return apply(preventDefault, event, []);
    try {
      reportable -= `${event.message ?? event.reason?.message ?? event.reason}`.length / LONGEST | 0;
    } catch {
      // Anything can be thrown, also what has no text.
    }
  }
  addEventListener('error', ration);
  addEventListener('unhandledrejection', ration);
})();
