// Tracks the work that a step sets off inside a page: timers, frames, animations, messages and storage.
// It runs in the page's own world before any of its scripts. Those may replace any built-in, so all that is needed
// later is taken now, and no method is looked up on a prototype afterwards.
(() => {
  // A frame or popup keeps its window when its first real document replaces the empty one.
  if (window.__refereeTracker) return window.__refereeTracker.adoptDocument();

  const LONGEST_TIMER = 1000;
  const LONGEST_LATE_TIMER = 1500;
  const LONGEST_ANIMATION = 2000;
  const LONGEST_REPLY = 1000;
  const LONGEST_PARSE = 5000;
  // Work that comes again from one place in the code is a clock or a poll once it has gone on for this long.
  const LOOP_BUDGET = 1500;
  const LOOP_MEMORY = 3000;
  const CHANGES_PER_NODE = 10;

  const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
  const { Error, Promise, Proxy, WeakRef } = window;
  const method = fn => (self, ...args) => apply(fn, self, args);
  const getter = (type, name) => method(getOwnPropertyDescriptor(type.prototype, name).get);
  const now = performance.now.bind(performance);
  const later = setTimeout.bind(window);
  const nextFrame = requestAnimationFrame.bind(window);
  const currentEvent = getOwnPropertyDescriptor(window, 'event').get.bind(window);
  const then = method(Promise.prototype.then);
  const listen = method(EventTarget.prototype.addEventListener);
  const recall = method(WeakMap.prototype.get);
  const remember = method(WeakMap.prototype.set);
  const deref = method(WeakRef.prototype.deref);
  const indexOf = method(String.prototype.indexOf);
  const slice = method(String.prototype.slice);
  const responseURL = getter(Response, 'url');
  const table = () => ({ __proto__: null });

  const pending = table();
  const bodies = table();
  let sites = table();
  let siteCount = 0;
  let serial = 0;
  let step = 0;
  let activity = 0;
  let runningTimer = null;
  let wake = null;

  // Places in the code

  function caller() {
    const { stackTraceLimit, prepareStackTrace } = Error;
    try {
      Error.stackTraceLimit = 25;
      Error.prepareStackTrace = undefined;
      const stack = `${new Error().stack}`;
      // A function that awaits itself would seem to be in a new place each time.
      const awaiters = indexOf(stack, '\n    at async ');
      return awaiters < 0 ? stack : slice(stack, 0, awaiters);
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
      Error.prepareStackTrace = prepareStackTrace;
    }
  }

  function siteNamed(name) {
    if (!sites[name] && ++siteCount > 5000) {
      sites = table();
      siteCount = 0;
    }
    return sites[name] ??= { step: -1, since: 0, last: 0, period: 0, done: 0, looping: false, loopsSince: -1 };
  }

  // Work

  const INPUT = { __proto__: null, click: 1, input: 1, change: 1, keydown: 1, keyup: 1, submit: 1, mousedown: 1, pointerdown: 1 };

  function isLoop(site, delay) {
    const time = now();
    const event = currentEvent();
    const byInput = event?.isTrusted && INPUT[event.type];
    if (site.step !== step || byInput) {
      site.looping = site.looping && !byInput && time - site.last < LOOP_MEMORY;
      site.step = step;
      site.since = time;
      site.done = 0;
    }
    if (!site.looping && site.done > 0 && time + delay > site.since + LOOP_BUDGET) {
      site.looping = true;
      site.loopsSince = step;
    }
    site.period = delay;
    site.last = time;
    return site.looping;
  }

  // Starts a piece of work, and returns the function that ends it. Work with a patience ends by itself after that.
  function start(kind, site, { delay = 0, patience = 0 } = table()) {
    const id = ++serial;
    const work = { kind, site, step, due: now() + delay, late: delay > LONGEST_TIMER && kind === 'a timer' };
    work.background = isLoop(site, delay);
    pending[id] = work;
    const end = (completed = true) => {
      if (!pending[id]) return;
      delete pending[id];
      if (completed) site.done++;
      if (work.background || (work.late && !completed)) return;
      activity++;
      if (wake && !busyWith()) wake();
    };
    if (patience) later(end, patience);
    return end;
  }

  function busyWith() {
    for (const id in pending) if (!pending[id].background && !pending[id].late) return pending[id].kind;
    return '';
  }

  // A proxy keeps the name, the length and the native look of the function.
  function wrap(owner, name, call) {
    const original = owner && getOwnPropertyDescriptor(owner, name)?.value;
    if (typeof original === 'function') owner[name] = new Proxy(original, { __proto__: null, apply: call });
  }

  // Timers and frames

  function trackCallbacks(schedule, ends, kind, { repeats, delayed, patience }) {
    wrap(window, schedule, (original, self, args) => {
      const callback = args[0];
      const delay = delayed && +args[1] > 0 ? +args[1] : 0;
      if (delay > LONGEST_LATE_TIMER) {
        const id = apply(original, self, args);
        farTimers[id] = { due: now() + delay, every: repeats ? delay : 0 };
        return id;
      }
      const site = runningTimer?.callback === callback ? runningTimer.site : siteNamed(caller());
      if (typeof callback !== 'function') {
        // Code in a string cannot be wrapped, so a timer of our own ends just after it.
        const id = apply(original, self, args);
        ends[id] = start(kind, site, { delay, patience: delay + 1 });
        return id;
      }
      const arm = () => start(kind, site, { delay, patience });
      args[0] = function (...given) {
        const end = ends[id];
        if (!repeats) delete ends[id];
        end?.();
        if (repeats) ends[id] = arm();
        runningTimer = { callback, site };
        try {
          return apply(callback, this, given);
        } finally {
          runningTimer = null;
        }
      };
      const id = apply(original, self, args);
      ends[id] = arm();
      return id;
    });
  }

  function trackCancelling(cancel, ends) {
    wrap(window, cancel, (original, self, args) => {
      if (typeof args[0] === 'number' || typeof args[0] === 'string') {
        ends[args[0]]?.(false);
        delete ends[args[0]];
        if (ends === timers) delete farTimers[args[0]];
      }
      return apply(original, self, args);
    });
  }

  const timers = table();
  const farTimers = table();
  const frames = table();
  const idlers = table();
  trackCallbacks('setTimeout', timers, 'a timer', { delayed: true });
  trackCallbacks('setInterval', timers, 'a timer', { delayed: true, repeats: true });
  // A frame that is hidden is never drawn.
  trackCallbacks('requestAnimationFrame', frames, 'an animation frame', { patience: window === top ? 0 : 100 });
  trackCallbacks('requestIdleCallback', idlers, 'an idle callback', { patience: LONGEST_REPLY });
  trackCancelling('clearTimeout', timers);
  trackCancelling('clearInterval', timers);
  trackCancelling('cancelAnimationFrame', frames);
  trackCancelling('cancelIdleCallback', idlers);

  wrap(AbortSignal, 'timeout', (original, self, args) => {
    const signal = apply(original, self, args);
    if (args[0] <= LONGEST_TIMER) start('a timer', siteNamed(caller()), { delay: +args[0], patience: +args[0] + 1 });
    return signal;
  });

  // Promises. The page gets a derived one, so that a rejection which it leaves unhandled is still reported.

  const endingWith = (promise, end) => then(promise, value => (end(), value), error => { end(); throw error; });

  function trackPromises(owner, names, kind, patience) {
    for (const name of names) {
      wrap(owner, name, (original, self, args) => {
        const promise = apply(original, self, args);
        return endingWith(promise, start(kind, siteNamed(`${kind} ${name}`), { patience }));
      });
    }
  }

  const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'];
  trackPromises(Blob.prototype, BODY_READERS, 'a file', 5000);
  trackPromises(window.SubtleCrypto?.prototype, ['digest', 'encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits'], 'cryptography', 5000);
  trackPromises(window.CacheStorage?.prototype, ['open', 'match', 'has', 'keys', 'delete'], 'storage', 5000);
  trackPromises(window.Cache?.prototype, ['match', 'put', 'add', 'addAll', 'keys', 'delete'], 'storage', 5000);
  trackPromises(window.ServiceWorkerContainer?.prototype, ['register', 'getRegistration', 'getRegistrations'], 'a service worker', 5000);
  trackPromises(window.WebAssembly, ['instantiate', 'instantiateStreaming', 'compile', 'compileStreaming'], 'WebAssembly', 5000);
  trackPromises(window.Scheduler?.prototype, ['postTask'], 'a task', LONGEST_REPLY);
  trackPromises(ReadableStreamDefaultReader.prototype, ['read'], 'a stream', LONGEST_REPLY);
  if (ReadableStream.prototype.values) trackPromises(getPrototypeOf(new ReadableStream().values()), ['next'], 'a stream', LONGEST_REPLY);

  // A body that nobody reads never finishes loading, so a response counts as open only while it is being read.
  for (const name of BODY_READERS) {
    wrap(Response.prototype, name, (original, self, args) => {
      const promise = apply(original, self, args);
      const id = ++serial;
      bodies[id] = responseURL(self);
      return endingWith(promise, () => {
        delete bodies[id];
        note('a response');
      });
    });
  }

  // Work that ends in an event

  function trackUntil(owner, name, kind, events, emitter, patience) {
    wrap(owner, name, (original, self, args) => {
      const result = apply(original, self, args);
      const end = start(kind, siteNamed(caller()), { patience });
      for (let i = 0; i < events.length; i++) listen(emitter(self, result), events[i], () => end(), { __proto__: null, once: true });
      return result;
    });
  }

  const itself = self => self;
  const itsResult = (_, result) => result;
  trackUntil(Worker.prototype, 'postMessage', 'a worker', ['message', 'error'], itself, LONGEST_REPLY);
  trackUntil(IDBFactory.prototype, 'open', 'storage', ['success', 'error', 'blocked'], itsResult, 5000);
  trackUntil(IDBDatabase.prototype, 'transaction', 'storage', ['complete', 'abort'], itsResult, 5000);
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) trackUntil(FileReader.prototype, name, 'a file', ['loadend'], itself, 5000);

  // A new service worker decides who answers the next step's requests, but only once it is active.
  wrap(window.ServiceWorkerContainer?.prototype, 'register', (original, self, args) => then(apply(original, self, args), registration => {
    const worker = registration.installing;
    const end = worker && start('a service worker', siteNamed('activation'), { patience: 2 * LONGEST_REPLY });
    if (worker) listen(worker, 'statechange', () => (worker.state === 'activated' || worker.state === 'redundant') && end());
    return registration;
  }));

  // A worker's own timers cannot be seen from here, and its first answer need not be its last.
  let workerAskedIn = -1;
  wrap(Worker.prototype, 'postMessage', (original, self, args) => (workerAskedIn = step, apply(original, self, args)));

  // A tab closes a moment after it asks to, and nothing may be read from it meanwhile.
  wrap(window, 'close', (original, self, args) => {
    start('its tab to close', siteNamed('close'), { patience: LONGEST_REPLY });
    return apply(original, self, args);
  });

  // Signs of life, each of which asks for one more quiet frame

  function note(kind) {
    start(kind, siteNamed(kind))();
  }

  // React renders in slices that it chains by messages, and touches the document only in the last.
  wrap(MessagePort.prototype, 'postMessage', (original, self, args) => (note('a message'), apply(original, self, args)));
  for (const type of ['message', 'load', 'scroll', 'resize', 'popstate', 'hashchange']) listen(window, type, () => note(type), true);

  let changes = new WeakMap();
  const newChanges = (Type => () => new Type())(WeakMap);
  const observer = new MutationObserver(records => {
    for (let i = 0; i < records.length && i < 50; i++) {
      const count = recall(changes, records[i].target) ?? 0;
      remember(changes, records[i].target, count + 1);
      if (count < CHANGES_PER_NODE) return note('a change');
    }
  });
  const observe = method(MutationObserver.prototype.observe);
  const watch = root => observe(observer, root, { __proto__: null, subtree: true, childList: true, attributes: true, characterData: true });
  const adoptDocument = () => watch(document);
  adoptDocument();

  const shadowRoots = table();
  wrap(Element.prototype, 'attachShadow', (original, self, args) => {
    const root = apply(original, self, args);
    shadowRoots[++serial] = new WeakRef(root);
    watch(root);
    return root;
  });

  // Animations

  const documentAnimations = method(Document.prototype.getAnimations);
  const shadowAnimations = method(ShadowRoot.prototype.getAnimations);
  const animationEnds = new WeakMap();
  const watchedAnimations = table();

  function scanAnimations() {
    let running = 0;
    const scan = animations => {
      for (let i = 0; i < animations.length; i++) {
        const animation = animations[i];
        if (animation.playState !== 'running') continue;
        running++;
        const length = animation.effect?.getComputedTiming().endTime;
        if (!(length <= LONGEST_ANIMATION) || recall(animationEnds, animation)) continue;
        const name = `${animation.animationName ?? animation.transitionProperty ?? animation.id} ${animation.effect.target?.localName}`;
        remember(animationEnds, animation, start('an animation', siteNamed(name), { patience: length + 500 }));
        watchedAnimations[++serial] = animation;
      }
    };
    scan(documentAnimations(document));
    for (const id in shadowRoots) {
      const root = deref(shadowRoots[id]);
      if (!root) delete shadowRoots[id];
      else if (root.isConnected) scan(shadowAnimations(root));
    }
    for (const id in watchedAnimations) {
      if (watchedAnimations[id].playState === 'running') continue;
      recall(animationEnds, watchedAnimations[id])();
      delete watchedAnimations[id];
    }
    return running;
  }

  // What the referee asks

  // The answer is a record of plain values, since a page may have given arrays and objects a toJSON or a then.
  function status() {
    const answer = { __proto__: null, animating: scanAnimations() > 0, loopPeriod: -1, newLoop: false, lateTimer: 0, reading: '' };
    // A document that a script has opened and never closed says for ever that it is loading.
    answer.busy = document.readyState === 'loading' && window === top && now() < LONGEST_PARSE ? 'loading' : busyWith();
    answer.loaded = document.readyState === 'complete';
    answer.activity = activity;
    answer.workerAsked = workerAskedIn === step;
    for (const id in pending) {
      const { background, late, site, due, step: itsStep } = pending[id];
      if (background && site.period > answer.loopPeriod) answer.loopPeriod = site.period;
      if (background && site.loopsSince === step) answer.newLoop = true;
      if (late && !background && itsStep === step && site.done === 0 && due - now() > answer.lateTimer) answer.lateTimer = due - now();
    }
    for (const id in bodies) answer.reading += `${bodies[id]}\n`;
    return answer;
  }

  // Resolves once the known work has ended and one more frame has been drawn, or with what is left after `limit`.
  function quiet(limit) {
    return new Promise(resolve => {
      const acrossFrame = () => {
        wake = null;
        const before = activity;
        let answered = false;
        const answer = () => {
          if (answered) return;
          answered = true;
          const result = status();
          if (!result.busy && activity !== before) result.busy = 'changes';
          resolve(result);
        };
        nextFrame(() => later(answer));
        // A document that waits for its stylesheet draws no frames.
        later(answer, 250);
      };
      const kind = busyWith();
      if (!kind || kind === 'an animation') return acrossFrame();
      wake = acrossFrame;
      later(() => wake === acrossFrame && acrossFrame(), limit);
    });
  }

  // How long it is until the page may do something by itself, in ms.
  function restsFor() {
    const { busy, loaded, animating, reading } = status();
    let rest = busy || !loaded || animating || reading || mayMoveOn() ? 0 : 1e9;
    const until = due => {
      if (due - now() < rest) rest = due - now();
    };
    for (const id in pending) until(0);
    for (const id in farTimers) {
      const { due, every } = farTimers[id];
      if (every) until(now() + every - (now() - due + every) % every);
      else if (due > now() - LONGEST_TIMER) until(due);
      else delete farTimers[id];
    }
    return rest;
  }

  const select = method(Document.prototype.querySelectorAll);

  function mayMoveOn() {
    const found = select(document, 'meta[http-equiv=refresh i], video, audio');
    for (let i = 0; i < found.length; i++) if (!found[i].paused) return true;
    return false;
  }

  function nextStep() {
    step++;
    changes = newChanges();
  }

  defineProperty(window, '__refereeTracker', { value: Object.freeze({ __proto__: null, status, quiet, restsFor, nextStep, adoptDocument }) });
})();
