// Tells our world of the effects of a click that leave no mark on the document. It runs in the page's own world.
(() => {
  if (window.__refereeHooked) return;
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  defineProperty(window, '__refereeHooked', { value: true });
  const { Event, Proxy } = window;
  const dispatch = dispatchEvent.bind(window);
  const isInClick = () => !!window.event?.isTrusted && /click|pointer|mouse|submit/.test(window.event.type);
  // A page may draw thousands of times in one frame, and once is enough to tell.
  const told = new Set();

  function hook(owner, names, type, counts = () => true) {
    for (const name of names.split(' ')) {
      const original = owner && getOwnPropertyDescriptor(owner, name)?.value;
      if (typeof original !== 'function') continue;
      owner[name] = new Proxy(original, {
        apply(target, self, args) {
          if (!told.has(type) && counts(self, args)) {
            told.add(type);
            dispatch(new Event(type));
          }
          return apply(target, self, args);
        },
      });
    }
  }

  addEventListener('referee-armed', () => told.clear());

  for (const [type, names] of Object.entries({
    CanvasRenderingContext2D: 'fill stroke fillRect strokeRect clearRect drawImage fillText strokeText putImageData reset',
    WebGLRenderingContext: 'clear drawArrays drawElements',
    WebGL2RenderingContext: 'clear drawArrays drawElements drawArraysInstanced drawElementsInstanced',
    ImageBitmapRenderingContext: 'transferFromImageBitmap',
    Clipboard: 'write writeText read readText',
    IDBObjectStore: 'add put delete clear',
    Cache: 'add addAll put delete',
    CookieStore: 'set delete',
    Worker: 'postMessage',
    BroadcastChannel: 'postMessage',
    Navigator: 'share vibrate',
    Geolocation: 'getCurrentPosition watchPosition',
    MediaDevices: 'getUserMedia getDisplayMedia',
    CredentialsContainer: 'get create',
    SpeechSynthesis: 'speak cancel',
    AudioScheduledSourceNode: 'start stop',
    AudioBufferSourceNode: 'start',
    HTMLMediaElement: 'play pause',
    HTMLInputElement: 'showPicker',
    HTMLSelectElement: 'showPicker',
    Element: 'requestFullscreen requestPointerLock',
    Document: 'execCommand',
  })) hook(window[type]?.prototype, names, 'referee-effect');
  hook(window, 'print open showOpenFilePicker showSaveFilePicker showDirectoryPicker', 'referee-effect');
  hook(window.Notification, 'requestPermission', 'referee-effect');
  // A file field or a link to a download need not be in the document.
  hook(HTMLElement.prototype, 'click', 'referee-effect', element => element.type === 'file' || element.localName === 'a');
  // A click may do no more than stop a clock.
  hook(window, 'clearInterval cancelAnimationFrame', 'referee-effect', (_, [id]) => id && isInClick());
  hook(window, 'fetch', 'referee-request', isInClick);
  hook(XMLHttpRequest.prototype, 'send', 'referee-request', isInClick);
})();
